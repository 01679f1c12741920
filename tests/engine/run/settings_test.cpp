#include "engine/plan/settings.h"

#include <gmock/gmock.h>

#include "engine/data/error.h"

namespace reweave::engine {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Settings settings_from(const std::vector<std::string>& assignments) {
  Settings settings;
  for (const std::string& assignment : assignments) settings.set(assignment);
  return settings;
}

auto is_refused_with(const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); }

TEST(Settings, ReadSizesAsPeopleTypeThem) {
  for (const char* size : {"64MB", "64mb", "64 MB", "64M", "64MiB", "65536KB", "67108864"}) {
    EXPECT_EQ(settings_from({std::string("memory_limit = ") + size}).memory_limit, 64U << 20) << size;
  }
}

TEST(Settings, RefuseBadValuesByCause) {
  EXPECT_THAT([] { settings_from({"dop=65"}); }, is_refused_with("from 1 to 64"));
  EXPECT_THAT([] { settings_from({"page_rows=-1"}); }, is_refused_with("whole number"));
  EXPECT_THAT([] { settings_from({"memory_limit=99999999TB"}); }, is_refused_with("a size"));
  EXPECT_THAT([] { settings_from({"exchange_spill=maybe"}); }, is_refused_with("on or off"));
  EXPECT_THAT([] { settings_from({"dop"}); }, is_refused_with("needs a value"));
  EXPECT_THAT([] { settings_from({"exchange_spil=off"}); }, is_refused_with("the nearest is exchange_spill"));
}

TEST(Settings, ComeBackFromTheirAssignments) {
  const Settings changed =
      settings_from({"exchange_packets=3", "merging_packets=5", "partition=t.k:1,2", "force_parallel=ON"});
  EXPECT_EQ(changed.merging_packets, 5);
  EXPECT_EQ(settings_from(changed.assignments()), changed);
}

}  // namespace
}  // namespace reweave::engine
