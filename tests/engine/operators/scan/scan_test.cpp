#include "engine/operators/scan/scan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/data/error.h"
#include "engine/expr/evaluate.h"
#include "engine/operators/bitmap.h"
#include "engine/plan/columns.h"
#include "engine/storage/memory_catalog.h"

namespace reweave::engine {
namespace {

using Rowids = std::vector<std::int64_t>;

/// One worker, which is granted two pages at a time.
class ScanContext final : public ExecutionContext {
 public:
  const Settings& settings() const override { return given_settings; }
  std::span<Value> parameters() override { return values; }
  std::shared_ptr<const Bitmap> bitmap_of(NodeId /*join*/) override { return bitmap; }
  void read_pages(NodeId /*scan*/, PageRange pages) override { pages_read += pages.end - pages.first; }
  void charge(std::uint64_t /*rows*/) override {}
  void probe(const char* label) override { probes.insert(label); }

  std::optional<PageRange> next_grant(NodeId /*scan*/, PageRange all) override {
    const std::uint32_t first = std::max(granted_to, all.first);
    granted_to = std::min(first + 2, all.end);
    return first < all.end ? std::optional(PageRange{first, granted_to}) : std::nullopt;
  }

  OperatorPtr instantiate(const PlanNode& /*node*/) override { throw_internal_error("a scan has no input"); }
  std::unique_ptr<SpillFile> create_spill_file(NodeId /*node*/) override {
    throw_internal_error("a scan never spills");
  }
  void report_build(NodeId /*join*/, std::shared_ptr<const Bitmap> /*bitmap*/) override {}
  std::uint64_t memory_share() const override { return 0; }
  void report_memory(NodeId /*node*/, std::uint64_t /*bytes*/) override {}

  Settings given_settings;
  std::vector<Value> values{1};
  std::shared_ptr<const Bitmap> bitmap;
  std::uint32_t granted_to = 0;
  std::uint32_t pages_read = 0;
  std::set<std::string> probes;
};

/// The node outputs the first column read.
PlanNode scan_node(Scan scan) {
  PlanNode node{.operation = std::move(scan), .columns = {{"rowid", Type::integer}}};
  prepare_scans(node);
  return node;
}

Rowids drain_rowids(Operator& scan, ScanContext& context) {
  Rowids rowids;
  context.granted_to = 0;
  scan.open();
  while (const std::optional<Batch> batch = scan.next()) {
    EXPECT_TRUE(batch->rows >= 1 && batch->rows <= context.settings().batch_rows);
    for (std::uint32_t row = 0; row < batch->rows; ++row) rowids.push_back(batch->columns[0].at(row).integer());
  }
  scan.close();
  return rowids;
}

/// A random scan of a random table, and what it must return by the plainest reading of the plan.
class RandomScan {
 public:
  explicit RandomScan(std::int64_t seed) : state_(seed << 20) {
    make_table();
    scan_.parallel = draw(2) == 0;
    scan_.reads = {column_count, 0, 1, 2};
    if (draw(2) == 0) scan_.index = 0;
    if (draw(4) == 0) scan_.partition = Expr::integer(draw(4));
    if (draw(2) == 0) make_seek();
    std::vector<Expr> conjuncts;
    while (draw(3) != 0) conjuncts.push_back(draw_conjunct());
    if (!conjuncts.empty()) scan_.predicate = join_conjuncts(conjuncts);
  }

  const Scan& scan() const { return scan_; }
  std::uint32_t draw(std::uint32_t count) { return hash_integer(++state_) % count; }
  Value draw_value() { return draw_value(draw(kinds)); }

  Rowids expected(Parameters parameters) const {
    std::vector<std::uint32_t> rows(scan_.table->rows());
    std::ranges::iota(rows, 0);
    std::vector<SortKey> keys = scan_.table->schema().keys_of(scan_.index);
    for (SortKey& key : keys) key.column = (key.column + 1) % (column_count + 1);
    std::stable_sort(rows.begin(), rows.end(),
                     [&](auto a, auto b) { return compare_rows(all_, a, all_, b, keys) < 0; });
    const Vector passes = evaluate(whole_condition(keys), all_, parameters);
    Rowids rowids;
    for (const std::uint32_t row : rows) {
      const std::uint32_t partition = scan_.table->partitioning()->partition_of(all_.columns[1].at(row));
      if (scan_.partition && *scan_.partition != Expr::integer(partition)) continue;
      if (passes.values<std::int64_t>()[row] != 0) rowids.push_back(row + 1);
    }
    return rowids;
  }

 private:
  static constexpr std::uint32_t column_count = 3;
  static constexpr std::uint32_t kinds = 5;
  static constexpr std::uint32_t text_kind = 3;

  Value draw_value(std::uint32_t kind) {
    if (draw(8) == 0) return {};
    const std::uint32_t n = draw(spread_);
    if (kind == 0) return Value::of_integer(n);
    if (kind == 1) return Value::of_integer(std::int64_t{n} << (spread_ % 4 * 12));
    if (kind == 2) return Value::of_real(n / 2.0);
    if (kind == text_kind)
      return Value::of_text(std::string(n % 3 * 7, n % 2 == 0 ? 'a' : 'A') + std::to_string(n / 6));
    return draw_value(draw(kinds - 1));
  }

  Collation draw_collation() { return draw(4) == 0 ? Collation::nocase : Collation::binary; }

  void make_table() {
    const std::uint32_t rows = draw(70);
    spread_ = 1 + draw(60);
    TableBuilder builder("t", rows);
    std::vector<std::vector<Value>> columns(column_count);
    for (std::vector<Value>& values : columns) {
      const std::uint32_t kind = kind_of_column_.emplace_back(draw(kinds));
      for (std::uint32_t row = 0; row < rows; ++row) values.push_back(draw_value(kind));
      if (draw(3) == 0) {
        std::sort(values.begin(), values.end(), [](auto& a, auto& b) { return compare(a.datum(), b.datum()) < 0; });
      }
      builder.column({.name = "c"}, [values](std::uint32_t row) { return values[row]; });
    }
    IndexSchema index;
    for (const ColumnIndex column : {1, 0}) {
      const bool descending = draw(3) == 0;
      index.keys.push_back({column, descending, !descending, draw_collation()});
    }
    const Partitioning partitioning{.boundaries = {Value::of_integer(3), Value::of_text("a")}};
    scan_.table = builder.index(index).build(1 + draw(12), partitioning);

    all_.rows = rows;
    for (const ColumnIndex column : {column_count, 0U, 1U, 2U}) {
      VectorBuilder values(scan_.table->type(column));
      for (std::uint32_t row = 0; row < rows; ++row) {
        values.append(column == column_count ? Datum::of_integer(row + 1) : columns[column][row].datum());
      }
      all_.columns.push_back(values.take());
    }
  }

  Expr column_at(ColumnIndex read) const { return Expr::column(read, all_.columns[read].type()); }

  /// Usually of the kind that the column at `read` holds.
  Expr draw_operand(ColumnIndex read) {
    if (draw(5) == 0) return Expr::parameter(0, Type::mixed);
    return Expr::literal(draw(5) == 0 ? draw_value() : draw_value(read == 0 ? 0 : kind_of_column_[read - 1]));
  }

  void make_seek() {
    Seek& seek = scan_.seek.emplace();
    const std::vector<ColumnIndex> reads = scan_.index ? std::vector<ColumnIndex>{2, 1} : std::vector<ColumnIndex>{0};
    while (seek.prefix.size() < reads.size() && draw(3) == 0)
      seek.prefix.push_back(draw_operand(reads[seek.prefix.size()]));
    for (std::optional<SeekBound>* bound : {&seek.lowest, &seek.highest}) {
      if (seek.prefix.size() < reads.size() && draw(2) == 0)
        *bound = {draw_operand(reads[seek.prefix.size()]), draw(2) == 0};
    }
  }

  Expr draw_conjunct() {
    if (draw(6) == 0) return Expr::call(Function::logical_or, {draw_conjunct(), draw_conjunct()});
    const ColumnIndex read = draw(column_count + 1);
    if (read > 0 && kind_of_column_[read - 1] == text_kind && draw(2) == 0) {
      constexpr std::string_view patterns[] = {"%a1%", "%aaaaaaaa%2%", "%1a%", "a%", "%%", "_"};
      const Expr match =
          Expr::call(Function::like, {Expr::literal(Value::of_text(patterns[draw(6)])), column_at(read)});
      return draw(2) == 0 ? match : Expr::call(Function::logical_not, {match});
    }
    std::vector<Expr> sides = {column_at(read), draw(4) == 0 ? column_at(draw(column_count + 1)) : draw_operand(read)};
    if (draw(3) == 0) std::swap(sides[0], sides[1]);
    const auto comparison = static_cast<Function>(static_cast<std::uint32_t>(Function::equal) + draw(8));
    return Expr::call(comparison, sides, draw_collation());
  }

  Expr whole_condition(const std::vector<SortKey>& keys) const {
    std::vector<Expr> terms = {scan_.predicate.value_or(Expr::integer(1))};
    const Seek seek = scan_.seek.value_or(Seek{});
    const auto require = [&](std::size_t key, Function comparison, const Expr& value) {
      terms.push_back(Expr::call(comparison, {column_at(keys[key].column), value}, keys[key].collation));
    };
    const std::size_t next = seek.prefix.size();
    for (std::size_t key = 0; key < next; ++key) require(key, Function::equal, seek.prefix[key]);
    if (seek.lowest)
      require(next, seek.lowest->inclusive ? Function::greater_equal : Function::greater, seek.lowest->value);
    if (seek.highest)
      require(next, seek.highest->inclusive ? Function::less_equal : Function::less, seek.highest->value);
    return join_conjuncts(terms);
  }

  std::int64_t state_;
  std::uint32_t spread_ = 1;
  std::vector<std::uint32_t> kind_of_column_;
  /// The rowid, and then the columns.
  Batch all_;
  Scan scan_;
};

TEST(ScanOperator, ReturnsWhatItsPlanSaysForAnyEncodingAndSize) {
  ScanContext context;
  int with_rows = 0;
  for (std::int64_t seed = 0; seed < 2500 && !HasFailure(); ++seed) {
    RandomScan random(seed);
    context.given_settings.batch_rows = 1 + random.draw(20);
    const PlanNode node = scan_node(random.scan());
    const OperatorPtr scan = make_scan(node, context);
    for (int rescan = 0; rescan < 2; ++rescan) {
      context.values[0] = random.draw_value();
      const Rowids expected = random.expected(context.values);
      EXPECT_EQ(drain_rowids(*scan, context), expected) << "seed " << seed;
      with_rows += expected.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(with_rows, 1250);
  EXPECT_EQ(context.probes, (std::set<std::string>{"scan skips a page", "scan tests each code once"}));
}

/// Ten pages, whose one column is twice the rowid.
Scan scan_of_evens() {
  return {.table = TableBuilder("t", 100).integers("n", [](std::uint32_t row) { return 2 * row + 2; }).build(10),
          .reads = {1, 0}};
}

TEST(ScanOperator, ReadsOnlyThePagesThatAPredicateAllows) {
  Scan scan = scan_of_evens();
  scan.predicate = Expr::call(Function::greater, {Expr::column(1, Type::integer), Expr::integer(195)});
  ScanContext context;
  const PlanNode node = scan_node(scan);
  EXPECT_EQ(drain_rowids(*make_scan(node, context), context), (Rowids{98, 99, 100}));
  EXPECT_EQ(context.pages_read, 1U);
}

TEST(ScanOperator, DropsRowsAndPagesByABitmap) {
  Scan scan = scan_of_evens();
  scan.bitmaps = {{.columns = {1}}};
  VectorBuilder keys(Type::integer);
  for (const std::int64_t key : {38, 41, 44}) keys.append(Datum::of_integer(key));
  ScanContext context;
  context.bitmap = std::make_shared<Bitmap>(std::vector{Batch{{keys.take()}, 3}}, std::vector<Bitmap::Column>(1), 1024);
  const PlanNode node = scan_node(scan);
  EXPECT_EQ(drain_rowids(*make_scan(node, context), context), (Rowids{19, 22}));
  EXPECT_EQ(context.pages_read, 2U);
}

TEST(ScanOperator, KeepsAGuardAheadOfTheConjunctThatItGuards) {
  Scan scan = scan_of_evens();
  const Expr n = Expr::column(1, Type::integer);
  scan.predicate = join_conjuncts({Expr::call(Function::like, {Expr::integer(2), n}),
                                   Expr::call(Function::multiply, {n, Expr::integer(INT64_MAX / 2)})});
  ScanContext context;
  const PlanNode node = scan_node(scan);
  EXPECT_EQ(drain_rowids(*make_scan(node, context), context), Rowids{1});
}

TEST(Scan, SkipsPagesPastASortsCutoffUntilItOpensAgain) {
  const auto number = [](std::uint32_t row) { return row; };
  const PlanNode node = scan_node({.table = TableBuilder("t", 100).integers("k", number).build(10), .reads = {0}});
  ScanContext context;
  const OperatorPtr scan = make_scan(node, context);
  scan->open();
  scan->skip_rows_after({}, Datum::of_integer(24));
  std::uint32_t rows = 0;
  while (const std::optional<Batch> batch = scan->next()) rows += batch->rows;
  scan->close();
  EXPECT_EQ(rows, 25U);
  EXPECT_EQ(context.pages_read, 3U);
  EXPECT_EQ(drain_rowids(*scan, context).size(), 100U);
}

}  // namespace
}  // namespace reweave::engine
