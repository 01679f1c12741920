#include "props/demos/demos.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <stdexcept>

#include "engine/data/hash.h"
#include "props/choice/choices.h"

namespace reweave::props {
namespace {

using namespace std::chrono_literals;
using engine::ThreadCounters;

/// Values from 0 to `count` - 1, in no order.
FormulaTable::Integers scattered(std::uint32_t count) {
  return [count](std::uint32_t row) { return static_cast<std::int64_t>(scramble(row) % count); };
}

std::int64_t row_number(std::uint32_t row) { return row; }

/// Pages, batches and packets shrink with the table, so that it keeps its count of them.
std::vector<std::string> settings_for(std::uint32_t dop, std::uint32_t reduction) {
  const std::uint32_t rows = std::max(engine::Settings().page_rows / reduction, 8U);
  return {std::format("dop={}", dop), "force_parallel=on", std::format("page_rows={}", rows),
          std::format("batch_rows={}", rows), std::format("packet_rows={}", rows)};
}

std::unique_ptr<Workbench> bench_with(std::vector<FormulaTable> tables) {
  return std::make_unique<Workbench>(std::move(tables));
}

template <typename Operation>
double threads_with_rows(const Observation& seen) {
  return static_cast<double>(std::ranges::count_if(seen.profile->threads(seen.find<Operation>()),
                                                   [](const ThreadCounters& thread) { return thread.rows > 0; }));
}

Demonstration counting(std::uint32_t reduction) {
  Demonstration demo{bench_with({{"beans", 8'000'000 / reduction, {{"colour", scattered(12)}}}})};
  Experiment count{"SELECT count(*) FROM beans", settings_for(4, reduction), {.cores = 4}};
  constexpr int schedules = 100;
  const auto random = sim::make_strategy("random", 1);
  std::set<Row> totals;
  std::set<std::uint64_t> first_workers_rows;
  for (int schedule = 0; schedule < schedules; ++schedule) {
    const Observation seen = demo.bench->run(count, *random);
    totals.insert(seen.first_row);
    first_workers_rows.insert(seen.profile->threads(seen.find<engine::Scan>()).front().rows);
  }

  count.machine.speeds["branch 1 worker 0"] = 0.25;
  demo.featured = demo.bench->run_timed(count);
  totals.insert(demo.featured.first_row);
  const std::int64_t total = std::get<std::int64_t>(demo.featured.first_row.front());
  const auto slow =
      static_cast<double>(demo.featured.profile->threads(demo.featured.find<engine::Scan>()).front().rows);
  const double usual = (static_cast<double>(total) - slow) / 3;
  demo.figures = {
      {"schedules tried", schedules + 1},
      {"different counts by worker 0", static_cast<double>(first_workers_rows.size()), "varies from run to run"},
      {"different totals", static_cast<double>(totals.size()), "1"},
      {"total", static_cast<double>(total)},
      {"rows of a worker at a quarter of the speed", slow, "fewer"},
      {"mean rows of the other three", usual},
      {"ratio", slow / usual}};
  return demo;
}

Demonstration branches_and_threads(std::uint32_t reduction) {
  const std::uint32_t products = std::max(25'200 / reduction, 1U);
  Demonstration demo{bench_with(
      {{.name = "product", .rows = products, .columns = {{"product_id", row_number}}, .primary_key = "product_id"},
       {.name = "history",
        .rows = 31'000'000 / reduction,
        .columns = {{"product_id", scattered(products)}},
        .indexed_column = "product_id"}})};
  Experiment join{
      "SELECT p.product_id, count(*) FROM product AS p JOIN history AS h ON h.product_id = p.product_id "
      "GROUP BY p.product_id ORDER BY p.product_id",
      settings_for(8, reduction),
      {.cores = 8}};
  const Observation warm = demo.bench->run_timed(join);
  join.read_delay = 5ms;
  demo.featured = demo.bench->run_timed(join);
  demo.figures = {{"branches", static_cast<double>(warm.prepared->branches().concurrent()), "3"},
                  {"reserved threads", static_cast<double>(warm.prepared->reserved_threads()), "24"},
                  {"used threads, warm cache", static_cast<double>(warm.used_threads), "16"},
                  {"used threads, cold cache", static_cast<double>(demo.featured.used_threads), "24"}};
  return demo;
}

Demonstration few_outer_rows(std::uint32_t reduction) {
  const auto first_day = [](std::uint32_t year) { return std::int64_t{year} * 365; };
  Demonstration demo{
      bench_with({{"periods",
                   4,
                   {{"first_day", first_day}, {"end_day", [=](std::uint32_t year) { return first_day(year) + 31; }}}},
                  {"orders", 1'200'000 / reduction, {{"order_id", row_number}, {"day", scattered(4 * 365)}}}})};
  const auto run_with = [&](std::string_view more_hints) {
    return demo.bench->run_timed(
        {std::format("SELECT o.order_id FROM periods AS p JOIN orders AS o ON o.day >= p.first_day AND "
                     "o.day < p.end_day OPTION (LOOP JOIN, QUERYTRACEON 8649{})",
                     more_hints),
         settings_for(4, reduction),
         {.cores = 4}});
  };
  const Observation without = run_with(", QUERYTRACEON 2329");
  const Observation& with = demo.featured = run_with("");
  demo.figures = {{"threads that join rows, without the rewrite", threads_with_rows<engine::LoopJoin>(without), "1"},
                  {"threads that join rows, with it", threads_with_rows<engine::LoopJoin>(with), "nearly all 4"},
                  {"elapsed ms, without the rewrite", without.elapsed_ms, "992"},
                  {"elapsed ms, with it", with.elapsed_ms, "373"},
                  {"CPU ms, without the rewrite", without.cpu_ms, "952"},
                  {"CPU ms, with it", with.cpu_ms, "1,109"},
                  {"speed-up", without.elapsed_ms / with.elapsed_ms, "2.66"}};
  return demo;
}

/// The first `count` positive integers that go to thread 0 at DOP 4.
std::vector<std::int64_t> colliding_keys(std::size_t count) {
  std::vector<std::int64_t> keys;
  for (std::int64_t key = 1; keys.size() < count; ++key) {
    if (engine::thread_of_hash(engine::hash_integer(key), 4) == 0) keys.push_back(key);
  }
  return keys;
}

Demonstration skew(std::uint32_t reduction) {
  const std::uint32_t rows_of_a_key = std::max(100'000 / reduction, 1U);
  const std::uint32_t rows = 25 * rows_of_a_key;
  const auto key_of = [keys = colliding_keys(25)](std::uint32_t row) { return keys[row % keys.size()]; };
  Demonstration demo{bench_with({{"skewed", rows, {{"id", key_of}, {"filler", "filler"}}}})};
  const std::string sql = std::format(
      "SELECT id, filler FROM (SELECT id, filler, row_number() OVER (PARTITION BY id ORDER BY (SELECT NULL)) AS n "
      "FROM (SELECT id, filler FROM skewed LIMIT {})) WHERE n > {}",
      rows, rows_of_a_key);
  // A grant in which the whole sort fits about twice: ample for one thread, but not for a quarter of it.
  const std::uint64_t memory_limit = std::uint64_t{rows} * 256;
  struct Published {
    std::uint32_t dop;
    const char* sorting;
    const char* spilled;
    const char* elapsed;
  };
  for (const Published published :
       {Published{1, "1", "none", "2,473"}, {3, "3", "none", "1,563"}, {4, "1", "spills", "2,816"}}) {
    Experiment experiment{sql, settings_for(published.dop, reduction), {.cores = 4}};
    experiment.settings.push_back(std::format("memory_limit={}", memory_limit));
    const Observation& seen = demo.featured = demo.bench->run_timed(experiment);
    double spilled_bytes = 0;
    for (const ThreadCounters& thread : seen.profile->threads(seen.find<engine::Sort>())) {
      spilled_bytes += static_cast<double>(thread.spilled_bytes);
    }
    const auto add = [&](std::string_view what, double ours, const char* theirs) {
      demo.figures.push_back({std::format("DOP {}: {}", published.dop, what), ours, theirs});
    };
    add("threads that sort rows", threads_with_rows<engine::Sort>(seen), published.sorting);
    add("MB spilled", spilled_bytes / (1 << 20), published.spilled);
    add("elapsed ms", seen.elapsed_ms, published.elapsed);
  }
  return demo;
}

constexpr std::array demos{
    Demo{"counting",
         "A parallel count has one total however the pages fall, and a slow worker simply counts fewer rows.",
         counting},
    Demo{"branches",
         "Three branches at DOP 8 reserve 24 threads, and use fewer when a short branch lends its threads on.",
         branches_and_threads},
    Demo{"few-outer-rows",
         "Four outer rows on one page all go to one thread, unless a round-robin exchange spreads them.",
         few_outer_rows},
    Demo{"skew", "Keys that hash to one thread make DOP 4 slower than DOP 1, while DOP 3 spreads them.", skew},
};

}  // namespace

double Demonstration::operator[](std::string_view what) const {
  const auto found = std::ranges::find(figures, what, &Figure::what);
  if (found == figures.end()) throw std::out_of_range(std::format("there is no figure '{}'", what));
  return found->ours;
}

std::span<const Demo> all_demos() { return demos; }

const Demo& find_demo(std::string_view name) {
  const auto* found = std::ranges::find(demos, name, &Demo::name);
  if (found == demos.end()) throw std::out_of_range(std::format("there is no demonstration '{}'", name));
  return *found;
}

}  // namespace reweave::props
