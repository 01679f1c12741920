#include "props/harness/checkers/window_reach.h"

#include <gtest/gtest.h>

namespace reweave::props {
namespace {

using engine::AggregateFunction;

engine::WindowCall over(engine::Frame frame, AggregateFunction function = AggregateFunction::max) {
  return engine::FramedAggregate{{.function = function}, frame};
}

std::uint64_t states_after_1000_rows(std::vector<engine::WindowCall> calls) {
  return most_window_states({.calls = std::move(calls)}, 1000);
}

const engine::Frame whole_partition{std::nullopt, std::nullopt, false};
const engine::Frame up_to_last_peer{std::nullopt, 0, true};
const engine::Shift lag_by_3{.rows_later = -3};

TEST(WindowStates, AreFewForACallThatLooksOnlyNearOrNeedsOneForItsPartition) {
  EXPECT_EQ(states_after_1000_rows({engine::Ranking::rank}), 0);
  EXPECT_EQ(states_after_1000_rows({lag_by_3}), 8);
  EXPECT_EQ(states_after_1000_rows({over({-2, 1, false})}), 8);
  EXPECT_EQ(states_after_1000_rows({over(whole_partition)}), 2);
  EXPECT_EQ(states_after_1000_rows({over(up_to_last_peer)}), 2);
}

TEST(WindowStates, MayBeOneForEachRowWhereNothingBoundsTheReach) {
  EXPECT_EQ(states_after_1000_rows({over({1, std::nullopt, false})}), 1000);
  EXPECT_EQ(states_after_1000_rows({over(whole_partition, AggregateFunction::group_concat)}), 1000);
  EXPECT_EQ(states_after_1000_rows({engine::Shift{.rows_later = INT64_MIN}}), 1000);
}

TEST(WindowStates, GatherWhileAnotherCallLooksAhead) {
  EXPECT_EQ(states_after_1000_rows({lag_by_3, over(whole_partition)}), 1000 + 2);
  EXPECT_EQ(states_after_1000_rows({lag_by_3, over(up_to_last_peer)}), 1000 + 2);
}

}  // namespace
}  // namespace reweave::props
