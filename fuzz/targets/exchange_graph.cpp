#include "fuzz/targets/exchange_graph.h"

#include <algorithm>
#include <array>
#include <format>

#include "engine/plan/columns.h"
#include "engine/plan/join_kind.h"
#include "engine/plan/plan_json.h"
#include "engine/planner/finish.h"
#include "engine/storage/memory_catalog.h"
#include "fuzz/targets/graph_join.h"

namespace reweave::fuzz {
namespace {

using namespace engine;

constexpr std::uint32_t graph_tables = 2;
constexpr std::size_t most_table_rows = 40;

enum class Spread { serial, scattered, hashed, ranged };

/// Part of a plan, and the same rows as a subquery. Each has two integer columns, `k` and `v`.
struct Stream {
  PlanNode node;
  std::string sql;
  Spread spread = Spread::serial;
  bool ordered_by_k = false;
  std::size_t most_rows = 0;

  bool is_parallel() const { return spread != Spread::serial; }
};

PlanNode node_over(Operation operation, std::vector<PlanNode> inputs = {}) {
  return {.operation = std::move(operation),
          .inputs = std::move(inputs),
          .columns = {{"k", Type::integer}, {"v", Type::integer}}};
}

void put_over(Stream& stream, Operation operation) {
  stream.node = node_over(std::move(operation), {std::move(stream.node)});
}

AggregateCall sum_of_v() { return {AggregateFunction::sum, {1}, {Type::integer}}; }

/// Stands in for the case's table of that name: a plan's JSON holds only names.
const std::shared_ptr<const Table>& table_outline(std::size_t number) {
  const auto outline = [](const std::string& name) {
    const auto zero = [](std::uint32_t /*row*/) { return 0; };
    return TableBuilder(name, 1).integers("k", zero).integers("v", zero).index(name + "_k", {"k"}).build();
  };
  static const std::array<std::shared_ptr<const Table>, graph_tables> outlines{outline("t0"), outline("t1")};
  return outlines.at(number);
}

class GraphDrawer {
 public:
  explicit GraphDrawer(props::Choices& choices) : choices_(choices) {}

  ExchangeGraph draw() {
    props::Case drawn{.settings = choices_.spanned(props::SpanKind::settings, [&] { return draw_settings(); })};
    draw_step_weights();
    Stream stream = draw_stream(4);
    move_to(stream, Spread::serial);
    drawn.sql = std::format("SELECT k, v FROM {}{}", stream.sql, stream.ordered_by_k ? " ORDER BY k" : "");
    if (choices_.chance(30)) {
      const std::size_t limit = 1 + choices_.below(6);
      put_over(stream, Top{limit});
      drawn.sql += std::format(" LIMIT {}", limit);
    }
    for (std::uint32_t table = 0; table < graph_tables; ++table) drawn.database.tables.push_back(draw_table(table));
    Plan plan{std::move(stream.node)};
    plan.parameter_count = loops_;
    number_nodes(plan);
    DrawnChooser chooser([&](std::uint32_t count) { return static_cast<std::uint32_t>(choices_.below(count)); });
    add_bitmaps(plan, chooser);
    return {std::move(drawn), plan_to_json(plan)};
  }

 private:
  enum Step : std::size_t { scan, exchange, sort, aggregate, top, join, concat, loop };

  /// With some kinds of step left out of a graph, the others meet more often.
  void draw_step_weights() {
    for (std::size_t step = exchange; step < weights_.size(); ++step) {
      if (choices_.chance(step == exchange || step == join ? 15 : 40)) weights_.at(step) = 0;
    }
  }

  Step draw_step() {
    const auto outside_loops = [&](Step step) { return in_loop_ ? 0 : weights_.at(step); };
    return static_cast<Step>(
        choices_.weighted({weights_[scan], outside_loops(exchange), weights_[sort], weights_[aggregate], weights_[top],
                           weights_[join], weights_[concat], outside_loops(loop)}));
  }

  std::vector<std::string> draw_settings() {
    const int dop = choices_.chance(3) ? choices_.pick({17, 34, 64}) : choices_.pick({2, 3, 2, 4, 3, 2, 4, 1, 6, 13});
    std::vector<std::string> settings{std::format("dop={}", dop)};
    for (const char* size : {"page_rows", "batch_rows", "packet_rows", "grant_pages", "exchange_packets"}) {
      settings.push_back(std::format("{}={}", size, choices_.pick({1, 1, 2, 3, 5})));
    }
    if (choices_.chance(30)) settings.push_back(std::format("memory_limit={}", choices_.pick({1, 2'000, 20'000})));
    return settings;
  }

  props::Table draw_table(std::uint32_t number) {
    const std::string& name = table_outline(number)->schema().name;
    props::Table table{name, {{"k", "INTEGER"}, {"v", "INTEGER"}}, {{name + "_k", {{"k"}}}}};
    const std::size_t keys = choices_.pick({4U, 1U, 2U, 12U});
    const unsigned null_percent = choices_.pick({0U, 10U, 10U, 40U});
    choices_.repeat(props::SpanKind::rows, {.max = most_table_rows, .percent = 94}, [&] {
      const auto key = static_cast<std::int64_t>(choices_.below(keys + 1));
      const bool is_null = choices_.chance(null_percent);
      table.rows.push_back({is_null ? props::Value() : props::Value(key), std::ssize(table.rows)});
    });
    return table;
  }

  Stream draw_stream(int depth) {
    return choices_.spanned(props::SpanKind::source, [&] {
      const Step step = depth == 0 ? scan : draw_step();
      if (step == scan) return draw_scan();
      Stream stream = draw_stream(depth - 1);
      if (step == exchange) add_exchange(stream, draw_spread());
      if (step == sort) add_sort(stream);
      if (step == aggregate) add_aggregate(stream);
      if (step == top) add_top(stream);
      if (step == join) add_join(stream, draw_stream(depth - 1));
      if (step == concat) add_concat(stream, draw_stream(depth - 1));
      if (step == loop && stream.most_rows <= most_table_rows) add_loop(stream);
      return stream;
    });
  }

  Spread draw_spread() {
    return choices_.pick({Spread::hashed, Spread::hashed, Spread::scattered, Spread::ranged, Spread::serial});
  }

  Stream draw_scan() {
    Scan scan{.table = table_outline(choices_.below(graph_tables)), .reads = {0, 1}};
    scan.parallel = !in_loop_ && !choices_.chance(25);
    if (choices_.chance(60)) scan.index = 0;
    std::string sql = scan.table->schema().name;
    if (in_loop_ && !choices_.chance(25)) {
      const auto residue = [](const Expr& value) { return Expr::call(Function::remainder, {value, Expr::integer(5)}); };
      scan.predicate = Expr::call(
          Function::equal, {residue(Expr::column(1, Type::integer)), residue(Expr::parameter(loops_, Type::integer))});
      sql = std::format("(SELECT k, v FROM {} WHERE v % 5 = outer_row.v % 5)", sql);
    }
    return {node_over(scan), std::move(sql), scan.parallel ? Spread::scattered : Spread::serial, scan.index.has_value(),
            most_table_rows};
  }

  static Exchange exchange_from(const Stream& stream, Routing routing) {
    return {stream.is_parallel() ? ExchangeKind::repartition : ExchangeKind::distribute, routing};
  }

  void add_exchange(Stream& stream, Spread to) {
    // A serial stream gets to another serial zone by way of a parallel one.
    if (to == Spread::serial && !stream.is_parallel()) add_exchange(stream, Spread::scattered);
    Exchange exchange = exchange_from(stream, Routing::round_robin);
    if (to == Spread::serial) exchange.kind = ExchangeKind::gather;
    if (to == Spread::scattered && !stream.is_parallel() && choices_.chance(50)) exchange.routing = Routing::demand;
    if (to == Spread::hashed) exchange = {exchange.kind, Routing::hash, {{0}}};
    if (to == Spread::ranged)
      exchange = {exchange.kind, Routing::range, {{0}}, {Value::of_integer(1), Value::of_integer(3)}};
    stream.ordered_by_k = stream.ordered_by_k && exchange.routing != Routing::demand && !choices_.chance(20);
    if (stream.ordered_by_k) exchange.order = {{0}};
    stream.spread = to;
    put_over(stream, std::move(exchange));
  }

  void move_to(Stream& stream, Spread to) {
    if (stream.spread != to) add_exchange(stream, to);
  }

  void bring_keys_together(Stream& stream) {
    if (stream.spread == Spread::scattered)
      add_exchange(stream, choices_.pick({Spread::hashed, Spread::ranged, Spread::serial}));
  }

  static void add_sort(Stream& stream) {
    put_over(stream, Sort{{{0}, {1}}});
    stream.ordered_by_k = true;
  }

  void add_aggregate(Stream& stream) {
    bring_keys_together(stream);
    const Aggregate sum{.keys = {{0}}, .calls = {sum_of_v()}};
    put_over(stream, stream.ordered_by_k ? Operation(StreamAggregate{sum}) : Operation(HashAggregate{sum}));
    stream.sql = std::format("(SELECT k, sum(v) AS v FROM {} GROUP BY k)", stream.sql);
  }

  /// Ordered by both columns, so that the rows which it keeps are determined.
  void add_top(Stream& stream) {
    stream.most_rows = choices_.below(8);
    const std::size_t offset = choices_.chance(30) ? choices_.below(4) : 0;
    Sort sort{{{0}, {1}}};
    if (choices_.chance(50)) sort.limit = stream.most_rows + offset;
    put_over(stream, sort);
    if (stream.is_parallel()) put_over(stream, Exchange{.kind = ExchangeKind::gather, .order = sort.keys});
    put_over(stream, Top{stream.most_rows, offset});
    stream.spread = Spread::serial;
    stream.ordered_by_k = true;
    stream.sql =
        std::format("(SELECT k, v FROM {} ORDER BY k, v LIMIT {} OFFSET {})", stream.sql, stream.most_rows, offset);
  }

  /// With `stream` as the left side.
  JoinKind draw_join_kind(const Stream& stream, const Stream& other, JoinMethod method) {
    using enum JoinKind;
    constexpr std::size_t most_pairs = most_table_rows * most_table_rows;
    if (method == JoinMethod::probe && choices_.chance(25)) return choices_.pick({left_in, left_exists});
    if (stream.most_rows * other.most_rows > most_pairs || choices_.chance(30)) {
      return choices_.chance(30) ? left_anti : left_semi;
    }
    return choices_.chance(35) ? choices_.pick({left_outer, left_outer, full_outer}) : inner;
  }

  /// Puts the rows that can match on one thread.
  void bring_sides_together(Stream& stream, Stream& other, JoinMethod method, JoinKind kind) {
    Stream& build = method == JoinMethod::probe ? other : stream;
    Stream& probe = method == JoinMethod::probe ? stream : other;
    const bool may_copy_build =
        method != JoinMethod::merge && !preserves_input(kind, method == JoinMethod::probe ? 1 : 0);
    // Every thread of an `in` join must know whether any key is NULL.
    if (may_copy_build && probe.is_parallel() && (kind == JoinKind::left_in || choices_.chance(30))) {
      put_over(build, exchange_from(build, Routing::broadcast));
      stream.spread = Spread::scattered;
      return;
    }
    bring_keys_together(stream);
    move_to(other, stream.spread);
  }

  void add_join(Stream& stream, Stream other) {
    const auto method = static_cast<JoinMethod>(choices_.weighted({4, 3, 3}));
    const JoinKind kind = draw_join_kind(stream, other, method);
    bring_sides_together(stream, other, method, kind);
    for (Stream* side : {&stream, &other}) {
      if (method == JoinMethod::merge && !side->ordered_by_k) add_sort(*side);
    }
    GraphJoin joining{method, kind};
    if (kind != JoinKind::left_in) {
      joining.nulls_match = choices_.chance(40);
      joining.has_residual = choices_.chance(30);
    }
    stream.sql = joining.sql(stream.sql, other.sql);
    if (method == JoinMethod::probe) std::swap(stream.node, other.node);
    stream.node = node_over(joining.operation(), {std::move(stream.node), std::move(other.node)});
    stream.ordered_by_k = method == JoinMethod::merge && kind != JoinKind::full_outer;
    stream.most_rows *= outputs_pairs(kind) ? std::max<std::size_t>(other.most_rows, 1) : 1;
    if (kind != JoinKind::full_outer) return;
    stream.most_rows += other.most_rows;
    if (stream.is_parallel()) stream.spread = Spread::scattered;
  }

  /// Runs a serial stream again for each row, whose `v` its scans read: to its end for a sum, or up to a first match.
  void add_loop(Stream& outer) {
    in_loop_ = true;
    Stream inner = draw_stream(2);
    in_loop_ = false;
    LoopJoin loop{{.outputs = {0, 2}}, {{loops_++, 1}}};
    loop.kind = choices_.pick({JoinKind::inner, JoinKind::inner, JoinKind::left_semi, JoinKind::left_in});
    if (loop.kind != JoinKind::inner)
      loop.residual = Expr::call(Function::equal, {Expr::column(0, Type::integer), Expr::column(2, Type::integer)});
    if (loop.kind == JoinKind::left_in) {
      outer.sql = std::format("(SELECT k, k IN (SELECT k FROM {}) AS v FROM {} AS outer_row)", inner.sql, outer.sql);
    } else if (loop.kind == JoinKind::left_semi) {
      loop.outputs = {0, 1};
      outer.sql =
          std::format("(SELECT k, v FROM {} AS outer_row WHERE EXISTS (SELECT 1 FROM {} WHERE k = outer_row.k))",
                      outer.sql, inner.sql);
    } else {
      put_over(inner, StreamAggregate{{.calls = {sum_of_v()}}});
      inner.node.columns.resize(1);
      outer.sql = std::format("(SELECT k, (SELECT sum(v) FROM {}) AS v FROM {} AS outer_row)", inner.sql, outer.sql);
    }
    outer.node = node_over(std::move(loop), {std::move(outer.node), std::move(inner.node)});
  }

  void add_concat(Stream& first, Stream second) {
    if (first.is_parallel() != second.is_parallel()) move_to(second, first.spread);
    first.node = node_over(Concat{}, {std::move(first.node), std::move(second.node)});
    if (first.is_parallel()) first.spread = Spread::scattered;
    first.ordered_by_k = false;
    first.most_rows += second.most_rows;
    first.sql = std::format("(SELECT k, v FROM {} UNION ALL SELECT k, v FROM {})", first.sql, second.sql);
  }

  props::Choices& choices_;
  /// By `Step`.
  std::array<unsigned, loop + 1> weights_{2, 6, 1, 2, 2, 4, 1, 2};
  /// The loop joins made so far, each with a parameter of its own.
  ParameterSlot loops_ = 0;
  bool in_loop_ = false;
};

}  // namespace

ExchangeGraph draw_exchange_graph(props::Choices& choices) { return GraphDrawer(choices).draw(); }

}  // namespace reweave::fuzz
