#pragma once

// GoogleTest matchers for a Result. Only those who include this need GoogleMock.
//
//   EXPECT_THAT(sim::explore({.schedules = 10'000}, body), sim::Passes());
//
// A failure is printed as numbered steps with source locations, and says how to replay it.

#include <gmock/gmock.h>
#include <reweave/sim/explore.h>

#include <string>

namespace reweave::sim {

MATCHER(Passes, negation ? "fails on some schedule" : "passes on every schedule tried") { return !arg.failure; }

MATCHER_P(FailsWith, kind, (negation ? "does not fail with " : "fails with ") + std::string(to_string(kind))) {
  return arg.failure && arg.failure->kind == kind;
}

}  // namespace reweave::sim
