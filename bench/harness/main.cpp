// Measures the harness: `harness_bench [schedules|cases|recording]`, by default all. Times are CPU time.

#include <algorithm>
#include <ctime>
#include <format>
#include <functional>
#include <print>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "props/harness/harness.h"
#include "props/harness/recording.h"
#include "props/harness/replay.h"
#include "props/trace/rows.h"

namespace reweave::bench {
namespace {

using namespace props;

double cpu_seconds_of(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// A join of two tables with `rows` between them, in which each row has one match.
Case join_case(std::int64_t rows, std::string sql, std::vector<std::string> settings) {
  Database database;
  for (const char* name : {"a", "b"}) {
    Table table{.name = name, .columns = {{"k", "INTEGER"}, {"v", "INTEGER"}}};
    for (std::int64_t row = 0; row < rows / 2; ++row) table.rows.push_back({row * 7 % (rows / 2), row % 100});
    database.tables.push_back(std::move(table));
  }
  settings.insert(settings.end(), {"dop=4", "force_parallel=on"});
  return {std::move(database), std::move(sql), std::move(settings)};
}

constexpr const char* join_sql = "SELECT a.v, b.v FROM a JOIN b ON a.k = b.k";

constexpr const char* three_branches = R"({"version": 1, "root":
  {"operator": "exchange", "kind": "gather", "inputs": [
    {"operator": "hash_join", "kind": "inner", "keys": [{"left": 0, "right": 0}], "outputs": [1, 3], "inputs": [
      {"operator": "exchange", "kind": "repartition", "routing": "hash", "keys": [0], "inputs": [
        {"operator": "scan", "table": "a", "parallel": true, "columns": ["k", "v"]}]},
      {"operator": "exchange", "kind": "repartition", "routing": "hash", "keys": [0], "inputs": [
        {"operator": "scan", "table": "b", "parallel": true, "columns": ["k", "v"]}]}]}]}})";

Case small_join(int rows_at_once) {
  std::vector<std::string> sizes;
  for (const char* name : {"page_rows", "batch_rows", "packet_rows"})
    sizes.push_back(std::format("{}={}", name, rows_at_once));
  return join_case(64, join_sql, sizes);
}

/// Every run is compared with SQLite and watched by every checker. None has a fault, which would cut it short.
double checked_schedules_a_second(Subject& subject, unsigned threads_percent, std::uint64_t schedules) {
  Harness harness({.schedules = schedules,
                   .threads_percent = threads_percent,
                   .repeat_percent = 0,
                   .faults = DrawnFaults{0},
                   .plan = three_branches});
  Choices choices({});
  Report report;
  const double seconds = cpu_seconds_of([&] { report = harness.check(subject, choices, 1); });
  if (report.verdict != Verdict::pass) throw std::runtime_error("the benchmark's case does not pass");
  return static_cast<double>(report.tally.schedules) / seconds;
}

void measure_schedules() {
  std::println("Checked schedules a CPU-second: three branches, DOP 4, 64 rows; medians of 5");
  std::println("  rows in a page, batch and packet  simulated  OS threads  ratio");
  for (const int rows_at_once : {1, 4, 16}) {
    Subject subject(small_join(rows_at_once));
    std::vector<double> simulated;
    std::vector<double> on_threads;
    for (int round = 0; round < 5; ++round) {
      simulated.push_back(checked_schedules_a_second(subject, 0, 2000));
      on_threads.push_back(checked_schedules_a_second(subject, 100, 400));
    }
    std::println("  {:32}  {:9.0f}  {:10.0f}  {:4.1f}x", rows_at_once, median_of(simulated), median_of(on_threads),
                 median_of(simulated) / median_of(on_threads));
  }
}

void measure_cases() {
  constexpr std::uint64_t cases = 500;
  Harness harness({.shrink = false});
  Tally tally;
  const double seconds = cpu_seconds_of([&] {
    for (std::uint64_t seed = 0; seed < cases; ++seed) {
      Choices choices = Choices::from_seed(seed);
      tally += harness.check_generated(choices, seed).tally;
    }
  });
  std::println("Generated cases, 3 plans of 20 schedules: {:.0f} cases and {:.0f} schedules a CPU-second",
               cases / seconds, static_cast<double>(tally.schedules) / seconds);
}

void measure_replays() {
  constexpr int runs = 1000;
  Subject subject(small_join(2));
  const Planned planned = subject.load_plan(subject.settings(), three_branches);
  int faithful = 0;
  std::vector<std::uint64_t> orders;
  for (int run = 0; run < runs; ++run) {
    Recording recording(subject, planned);
    std::vector<Row> rows;
    recording.run([&](const engine::Batch& batch) { append_rows(batch, rows); });
    const Trace trace = parse_trace(to_json_text(recording.trace()));
    const Replay replayed = replay(trace);
    if (replayed.mode == ReplayMode::strict && replayed.rows == rows &&
        replayed.trace.rows_by_thread == trace.rows_by_thread)
      ++faithful;
    orders.push_back(trace.output->hash);
  }
  std::ranges::sort(orders);
  std::println(
      "Recorded on OS threads: {} of {} replay strictly, with the same rows per thread and row order ({} distinct)",
      faithful, runs, std::unique(orders.begin(), orders.end()) - orders.begin());
}

void measure_recording_cost() {
  constexpr std::int64_t rows = 1'000'000;
  Subject subject(join_case(rows, "SELECT a.v, count(*) FROM a JOIN b ON a.k = b.k GROUP BY a.v", {}));
  const Planned planned = subject.plan(subject.settings());
  const BatchSink discard = [](const engine::Batch&) {};
  std::vector<double> ratios;
  for (int round = 0; round < 41; ++round) {
    Recording recording(subject, planned);
    const auto run_plainly = [&] {
      engine::Execution execution(planned.prepared);
      drain(execution, discard);
    };
    // A plain run on either side cancels any effect of the order.
    const double before = cpu_seconds_of(run_plainly);
    const double recorded = cpu_seconds_of([&] { recording.run(discard); });
    ratios.push_back(2 * recorded / (before + cpu_seconds_of(run_plainly)));
  }
  std::println("Recording a join of {} rows at DOP 4: {:+.1f}% CPU time; median of 41", rows,
               (median_of(ratios) - 1) * 100);
}

}  // namespace
}  // namespace reweave::bench

int main(int argc, char** argv) try {
  using namespace reweave::bench;
  const std::string_view part = argc > 1 ? argv[1] : "";
  if (!part.empty() && part != "schedules" && part != "cases" && part != "recording") {
    throw std::invalid_argument("the parts are schedules, cases and recording");
  }
  if (part.empty() || part == "schedules") measure_schedules();
  if (part.empty() || part == "cases") measure_cases();
  if (part.empty() || part == "recording") {
    measure_replays();
    measure_recording_cost();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "harness_bench: %s\n", error.what());
  return 2;
}
