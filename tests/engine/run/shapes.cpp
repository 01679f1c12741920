#include "tests/engine/run/shapes.h"

#include <algorithm>
#include <map>
#include <string>

#include "engine/storage/memory_catalog.h"

namespace reweave::engine {
namespace {

class ShapeReader {
 public:
  ShapeReader(std::string_view shape, std::shared_ptr<const Table> table) : rest_(shape), table_(std::move(table)) {}

  PlanNode read(bool parallel) {
    rest_.remove_prefix(rest_.find_first_not_of(' '));
    const std::string_view word = rest_.substr(0, rest_.find_first_of("() "));
    rest_.remove_prefix(word.size());
    PlanNode node{.id = next_id_++, .operation = operation_of(word, parallel), .columns = {{"k", Type::integer}}};
    if (const auto* exchange = std::get_if<Exchange>(&node.operation))
      parallel = exchange->kind != ExchangeKind::distribute;
    if (!skip('(')) return node;
    while (!skip(')')) node.inputs.push_back(read(parallel && (word != "loop_join" || node.inputs.empty())));
    return node;
  }

  NodeId nodes_read() const { return next_id_; }

 private:
  bool skip(char bracket) {
    const bool found = rest_.starts_with(bracket);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  static Exchange exchange_of(ExchangeKind kind, std::string_view word) {
    const auto says = [&](std::string_view part) { return word.contains(part); };
    Exchange exchange{.kind = kind, .routing = Routing::hash, .keys = {{0}}};
    if (says(":round_robin")) exchange.routing = Routing::round_robin;
    if (says(":broadcast")) exchange.routing = Routing::broadcast;
    if (says(":demand")) exchange.routing = Routing::demand;
    if (says(":range")) exchange = {kind, Routing::range, {{0}}, {Value::of_integer(2), Value::of_integer(5)}};
    if (says(":merging")) exchange.order = {{0}};
    return exchange;
  }

  Operation operation_of(std::string_view word, bool parallel) const {
    const Join on_key{.keys = {{0, 0}}, .outputs = {0}};
    const Expr keys_match =
        Expr::call(Function::equal, {Expr::column(0, Type::integer), Expr::column(1, Type::integer)});
    const std::map<std::string_view, Operation> operations{
        {"scan", Scan{.table = table_, .parallel = parallel, .reads = {0}}},
        {"top", Top{.limit = 3}},
        {"sort", Sort{.keys = {{0}}}},
        {"stream_aggregate", StreamAggregate{{.keys = {{0}}}}},
        {"hash_aggregate", HashAggregate{{.keys = {{0}}}}},
        {"concat", Concat{}},
        {"hash_join", HashJoin{on_key}},
        {"merge_join", MergeJoin{on_key}},
        {"loop_join", LoopJoin{{.residual = keys_match, .outputs = {0}}}},
        {"gather", exchange_of(ExchangeKind::gather, word)},
        {"distribute", exchange_of(ExchangeKind::distribute, word)},
        {"repartition", exchange_of(ExchangeKind::repartition, word)},
    };
    return operations.at(word.substr(0, word.find(':')));
  }

  std::string_view rest_;
  std::shared_ptr<const Table> table_;
  NodeId next_id_ = 0;
};

}  // namespace

Plan plan_of_shape(std::string_view shape, std::uint32_t rows, std::uint32_t page_rows) {
  const auto key = [](std::uint32_t row) { return row; };
  ShapeReader reader(shape, TableBuilder("t", rows).integers("k", key).primary_key({"k"}).build(page_rows));
  Plan plan{.root = reader.read(false)};
  plan.node_count = reader.nodes_read();
  return plan;
}

Settings tiny_settings(std::uint32_t dop) {
  return {.dop = dop, .batch_rows = 2, .packet_rows = 2, .grant_pages = 3, .exchange_packets = 1, .merging_packets = 1};
}

}  // namespace reweave::engine
