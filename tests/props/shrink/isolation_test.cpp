#include "props/crash/isolation.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace reweave::props {
namespace {

TEST(Isolation, ReturnsTheTraceAsItStoodAtTheCrash) {
  Trace trace{.sql = "SELECT 1"};
  const auto crash = [&] {
    trace.sql = "SELECT 2";
    std::abort();
  };
  const std::optional<Trace> last = trace_of_death(crash, [&] { return trace; }, std::chrono::minutes(1));
  ASSERT_TRUE(last);
  EXPECT_EQ(last->sql, "SELECT 2");
  EXPECT_EQ(last->failure->kind, FailureKind::crash);
  EXPECT_FALSE(trace_of_death([] {}, [&] { return trace; }, std::chrono::minutes(1)));
}

}  // namespace
}  // namespace reweave::props
