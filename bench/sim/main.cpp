// Measures the scheduler: `sim_bench [speed|bugs]`, by default both. Times are CPU time, the best of several rounds.

#include <reweave/sim.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <format>
#include <functional>
#include <print>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "bench/sim/workloads.h"
#include "tests/sim/bugs/bugs.h"

namespace reweave::bench {
namespace {

constexpr int rounds = 5;

double best_cpu_seconds(const std::function<void()>& work) {
  std::array<double, rounds> seconds{};
  for (double& round : seconds) {
    const std::clock_t start = std::clock();
    work();
    round = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  return std::ranges::min(seconds);
}

template <class Function>
void run_threads(int count, Function function) {
  std::vector<sync::thread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(function, index);
  for (sync::thread& thread : threads) thread.join();
}

void queue() {
  sync::mutex guard;
  sync::condition_variable not_full;
  sync::condition_variable not_empty;
  Ring ring;
  int total = 0;
  const auto produce = [&] {
    for (int item = 0; item < queue_items; ++item) {
      std::unique_lock lock(guard);
      while (ring.full()) not_full.wait(lock);
      ring.push(item);
      not_empty.notify_one();
    }
  };
  const auto consume = [&] {
    for (int item = 0; item < queue_items; ++item) {
      std::unique_lock lock(guard);
      while (ring.empty()) not_empty.wait(lock);
      total += ring.pop();
      not_full.notify_one();
    }
  };
  run_threads(2 * queue_sides, [&](int index) { index < queue_sides ? produce() : consume(); });
  sim::require(total == queue_total);
}

/// Each pair takes turns through its own mutex and condition.
void pairs(int tasks, int turns) {
  struct Pair {
    sync::mutex guard;
    sync::condition_variable changed;
    int turn = 0;
  };
  std::vector<Pair> all(tasks / 2);
  run_threads(tasks, [&](int index) {
    Pair& pair = all[index / 2];
    for (int turn = 0; turn < turns; ++turn) {
      std::unique_lock lock(pair.guard);
      pair.changed.wait(lock, [&] { return pair.turn == index % 2; });
      pair.turn = 1 - pair.turn;
      pair.changed.notify_one();
    }
  });
}

struct Speed {
  double schedules_per_second = 0;
  double nanoseconds_per_step = 0;
};

Speed measure(const char* label, std::string_view strategy, std::uint64_t schedules, const sim::Body& body) {
  sim::Result result;
  const double seconds = best_cpu_seconds(
      [&] { result = sim::explore({.schedules = schedules, .strategy = std::string(strategy)}, body); });
  if (result.failure) throw std::runtime_error(describe(*result.failure));
  const Speed speed{schedules / seconds, seconds * 1e9 / result.steps};
  std::println("{:<16}{:<12}{:>10.0f} schedules/s {:>7.1f} ns/step {:>8} steps", label, strategy,
               speed.schedules_per_second, speed.nanoseconds_per_step, result.steps / schedules);
  return speed;
}

std::span<const std::string_view> sampling_strategies() {
  return sim::strategy_names().first(sim::strategy_names().size() - 1);
}

void report_speed() {
  constexpr std::uint64_t schedules = 4'000;
  const double relacy = schedules / best_cpu_seconds([] { run_queue_under_relacy(schedules); });
  std::println("{:<16}{:<12}{:>10.0f} schedules/s", "queue, Relacy", "random", relacy);
  double ours = 0;
  for (const std::string_view strategy : sampling_strategies()) {
    const Speed speed = measure("queue", strategy, schedules, queue);
    if (strategy == "random") ours = speed.schedules_per_second;
  }
  measure("12 short tasks", "random", 20'000, [] { pairs(12, 1); });
  const Speed few = measure("8 tasks", "random", 2'000, [] { pairs(8, 16); });
  const Speed many = measure("1,000 tasks", "random", 16, [] { pairs(1'000, 16); });
  std::print("\nqueue: {:.1f}x Relacy\na step among 1,000 tasks: {:.1f}x one among 8\n\n", ours / relacy,
             many.nanoseconds_per_step / few.nanoseconds_per_step);
}

/// The mean over the seeds, or a dash if one of them misses the bug.
std::string schedules_to_find(const sim::test::Bug& bug, std::string_view strategy) {
  constexpr std::uint64_t seeds = 20;
  sim::Options options{.schedules = 10'000, .strategy = std::string(strategy), .shrink = false};
  options.run.max_idle_steps = 10'000;
  std::uint64_t total = 0;
  for (options.seed = 1; options.seed <= seeds; ++options.seed) {
    const sim::Result result = sim::explore(options, [&] { bug.program(sim::test::Twin::buggy); });
    if (!result.failure) return "-";
    total += result.schedules;
  }
  return std::format("{:.1f}", static_cast<double>(total) / seeds);
}

void report_bugs() {
  std::print("Mean schedules to the bug over 20 seeds; - if a seed missed it in 10,000\n{:<26}", "");
  for (const std::string_view strategy : sampling_strategies()) std::print("{:>11}", strategy);
  for (const sim::test::Bug& bug : sim::test::bugs()) {
    std::print("\n{:<26}", bug.name);
    for (const std::string_view strategy : sampling_strategies())
      std::print("{:>11}", schedules_to_find(bug, strategy));
  }
  std::println();
}

}  // namespace
}  // namespace reweave::bench

int main(int argc, char** argv) try {
  const std::string_view part = argc > 1 ? argv[1] : "";
  if (argc > 2 || (!part.empty() && part != "speed" && part != "bugs"))
    throw std::invalid_argument("usage: sim_bench [speed|bugs]");
  if (part != "bugs") reweave::bench::report_speed();
  if (part != "speed") reweave::bench::report_bugs();
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
