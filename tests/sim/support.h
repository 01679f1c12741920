#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <reweave/sim.h>
#include <reweave/sim/gtest.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

namespace reweave::sim::test {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline Outcome run_once(const Body& body, std::uint64_t seed = 1, const RunOptions& options = {}) {
  return run(*make_strategy("random", seed), body, options);
}

/// Runs `function(index)` on `count` threads, and joins them.
inline void on_threads(int count, const std::function<void(int)>& function) {
  std::vector<sync::thread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(function, index);
  for (sync::thread& thread : threads) thread.join();
}

/// Every different text that `program` returns, over the schedules that `options` gives.
inline std::set<std::string> outputs_of(const Options& options, const std::function<std::string()>& program) {
  std::set<std::string> outputs;
  EXPECT_THAT(explore(options, [&] { outputs.insert(program()); }), Passes());
  return outputs;
}

inline Options exhaustively(const ExhaustiveOptions& search = {}) {
  return {.schedules = 10'000'000, .strategy = "exhaustive", .exhaustive = search};
}

/// Three producers send numbered items to two consumers through a queue of two, with marks and choices.
struct Pipeline {
  int items = 4;
  bool extra_lock = false;  ///< An edit that adds steps and changes no behaviour.
  bool marks_outside_lock = false;

  /// Who received what, in order.
  std::string operator()() const;
};

}  // namespace reweave::sim::test
