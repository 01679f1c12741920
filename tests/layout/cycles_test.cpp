// No part of the project may include itself by way of others.

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <string>

namespace reweave {
namespace {

/// Each part, and the other parts that it includes.
using Includes = std::map<std::string, std::set<std::string>>;

/// A part is a folder on the second level, such as `engine/plan`, with all below it. One library lies deeper.
std::string part_of(const std::string& path) {
  static const std::regex part("engine/import/functions|^[^/]+(/[^/]+(?=/))?");
  std::smatch match;
  std::regex_search(path, match, part);
  return match.str();
}

Includes read_includes() {
  const std::regex include(R"re(#include "([^"]+)")re");
  Includes includes;
  for (const char* top : {"sim", "engine", "props", "cli", "fuzz"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      const std::string part = part_of(entry.path());
      std::ifstream source(entry.path());
      for (std::string line; std::getline(source, line);) {
        if (std::smatch match; std::regex_match(line, match, include)) includes[part].insert(part_of(match.str(1)));
      }
      includes[part].erase(part);
    }
  }
  return includes;
}

/// What is left once each part that includes no remaining one is gone: the cycles, and the parts that lead to them.
Includes without_layers(Includes includes) {
  const auto is_lowest = [&](const auto& part) {
    return std::ranges::none_of(part.second, [&](const std::string& other) { return includes.contains(other); });
  };
  while (std::erase_if(includes, is_lowest) > 0) {
  }
  return includes;
}

TEST(Layout, PartsIncludeEachOtherInNoCycle) {
  const Includes includes = read_includes();
  ASSERT_THAT(includes.at("engine/expr"), testing::IsSupersetOf({"engine/data", "engine/import/functions"}));
  EXPECT_THAT(without_layers(includes), testing::IsEmpty());
}

TEST(Layout, ACycleWouldBeSeen) {
  Includes includes = read_includes();
  includes["engine/data"].insert("engine/plan");
  EXPECT_THAT(without_layers(includes), testing::Contains(testing::Key("engine/data")));
}

}  // namespace
}  // namespace reweave
