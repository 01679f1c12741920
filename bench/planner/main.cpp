// Prints the CPU time that binding, planning and validating take for a few queries on small tables.

#include <ctime>
#include <format>
#include <print>
#include <random>

#include "engine/plan/validate.h"
#include "engine/planner/planner.h"
#include "engine/sql/bind.h"
#include "engine/storage/memory_catalog.h"

namespace {

using namespace reweave::engine;

template <typename Work>
double microseconds_each(Work work) {
  const std::clock_t start = std::clock();
  int runs = 0;
  for (; std::clock() - start < CLOCKS_PER_SEC / 10; ++runs) work();
  return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / runs;
}

std::string chain_of(int tables) {
  std::string sql = "SELECT t0.k, count(*) FROM t t0";
  for (int i = 1; i < tables; ++i) sql += std::format(" JOIN t t{} ON t{}.id = t{}.v", i, i, i - 1);
  return sql + " WHERE t0.v > 2 GROUP BY t0.k ORDER BY t0.k";
}

}  // namespace

int main() {
  MemoryCatalog catalog;
  catalog.add(TableBuilder("t", 50)
                  .integers("id", [](std::uint32_t row) { return row; })
                  .integers("k", [](std::uint32_t row) { return row % 7; })
                  .integers("v", [](std::uint32_t row) { return row * 3 % 50; })
                  .primary_key({"id"})
                  .index("t_k", {"k"}));
  const Settings settings{.dop = 4, .force_parallel = true};
  std::mt19937 random;
  CostChooser by_cost;
  DrawnChooser at_random([&](std::uint32_t bound) { return static_cast<std::uint32_t>(random() % bound); });

  std::println("Microseconds for a filtered, grouped and ordered join at DOP 4");
  std::println("{:>6} {:>8} {:>8} {:>8} {:>8} {:>8}", "tables", "bind", "serial", "by cost", "random", "validate");
  for (const int tables : {1, 3, 8, 64}) {
    const std::string sql = chain_of(tables);
    const logical::Query query = bind_sql(sql, catalog);
    const Plan plan = plan_query(query, settings, by_cost);
    std::println(
        "{:6} {:8.0f} {:8.0f} {:8.0f} {:8.0f} {:8.0f}", tables, microseconds_each([&] { bind_sql(sql, catalog); }),
        microseconds_each([&] { plan_serial_query(query, settings); }),
        microseconds_each([&] { plan_query(query, settings, by_cost); }),
        microseconds_each([&] { plan_query(query, settings, at_random); }), microseconds_each([&] { validate(plan); }));
  }
}
