#include "tests/engine/planner/planning.h"

#include <random>

#include "engine/data/hash.h"
#include "engine/import/sqlite_catalog.h"
#include "engine/plan/describe.h"
#include "engine/plan/validate.h"
#include "engine/planner/planner.h"
#include "engine/sql/bind.h"
#include "engine/storage/memory_catalog.h"

namespace reweave::engine {
namespace {

constexpr std::string_view small_script = R"(
  CREATE TABLE a(id INTEGER PRIMARY KEY, k INTEGER, v REAL, s TEXT COLLATE NOCASE, m);
  CREATE TABLE b(id INTEGER PRIMARY KEY, k INTEGER, w INTEGER, s TEXT);
  CREATE TABLE c(k INTEGER, x INTEGER);
  CREATE INDEX a_k ON a(k, v DESC);
  CREATE INDEX a_s ON a(s);
  CREATE INDEX b_k ON b(k);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12)
    INSERT INTO a SELECT i, nullif(i % 5, 0), i / 2.0, char(65 + i % 2 * 32 + i % 3), iif(i % 2, i, 'x') FROM n;
  INSERT INTO b SELECT id, nullif(id % 7, 0), id * 3 % 4, s FROM a;
  INSERT INTO c SELECT id % 6, id FROM a;
)";

std::int64_t scattered(std::uint32_t row, std::uint32_t values) {
  return static_cast<std::int64_t>(hash_integer(row) % values);
}

std::unique_ptr<Catalog> make_article_tables() {
  constexpr std::uint32_t products = 25'200;
  constexpr std::uint32_t days = 1'460;
  const auto row_number = [](std::uint32_t row) { return row; };
  const auto filler = [](std::uint32_t) { return "filler"; };
  auto catalog = std::make_unique<MemoryCatalog>();
  catalog->add(TableBuilder("products", products).integers("id", row_number).texts("name", filler).primary_key({"id"}));
  catalog->add(TableBuilder("transactions", 1'000'000)
                   .integers("product", [](std::uint32_t row) { return scattered(row, products); })
                   .integers("quantity", [](std::uint32_t row) { return row % 100; })
                   .index("by_product", {"product"}));
  catalog->add(TableBuilder("periods", 4)
                   .integers("first_day", [](std::uint32_t row) { return row * 365; })
                   .integers("end_day", [](std::uint32_t row) { return row * 365 + 31; }));
  catalog->add(TableBuilder("orders", 300'000)
                   .integers("id", row_number)
                   .integers("day", [](std::uint32_t row) { return scattered(row, days); })
                   .texts("comment", filler)
                   .primary_key({"id"})
                   .index("by_day", {"day"}));
  catalog->add(TableBuilder("skewed", 250'000)
                   .integers("id", [](std::uint32_t row) { return row % 25; })
                   .texts("filler", filler));
  return catalog;
}

Plan validated_plan(Catalog& catalog, std::string_view sql, const Settings& settings, Chooser& chooser) {
  Plan plan = plan_query(bind_sql(sql, catalog), settings, chooser);
  validate(plan);
  return plan;
}

}  // namespace

Catalog& small_tables() {
  static const std::unique_ptr<Catalog> catalog = [] {
    auto tables = SqliteCatalog::from_script(small_script);
    tables->set_layout({.page_rows = 2, .partitions = {"a.k:2,4", "c.k:2,4"}});
    return tables;
  }();
  return *catalog;
}

Catalog& article_tables() {
  static const std::unique_ptr<Catalog> catalog = make_article_tables();
  return *catalog;
}

Settings at_dop(std::uint32_t dop) { return {.dop = dop}; }

Settings forced_at_dop(std::uint32_t dop) { return {.dop = dop, .force_parallel = true}; }

Plan cheapest_plan(Catalog& catalog, std::string_view sql, const Settings& settings) {
  CostChooser chooser;
  return validated_plan(catalog, sql, settings, chooser);
}

Plan random_plan(Catalog& catalog, std::string_view sql, const Settings& settings, std::uint32_t seed) {
  std::mt19937 random(seed);
  DrawnChooser chooser([&](std::uint32_t bound) { return static_cast<std::uint32_t>(random() % bound); });
  return validated_plan(catalog, sql, settings, chooser);
}

std::string outline_of(const Plan& plan) {
  std::string outline;
  for_each_node(plan.root, [&](const PlanNode& node) {
    outline.append(operator_name(node)).append(": ").append(operator_detail(node)).append("\n");
  });
  return outline;
}

}  // namespace reweave::engine
