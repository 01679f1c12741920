// Holds the project's layering: who may include whom, and what the engine may not use at all.

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <string>
#include <vector>

namespace reweave {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// No line of code in a file whose path starts with `within`, but not with `except`, may match `forbidden`.
struct Rule {
  std::string name;
  std::vector<std::string> within;
  std::vector<std::string> except;
  std::string forbidden;
  /// A line that breaks the rule, which shows that the rule can fail.
  std::string example;
};

const std::vector<Rule> rules = {
    {"SimKnowsNothingAboveIt",
     {"sim/"},
     {},
     R"(#include ["<](engine|props|cli|fuzz|nlohmann|sqlite3))",
     R"(#include "engine/data/batch.h")"},
    {"SyncStandsWithoutTheSimulator",
     {"sim/sync/", "sim/include/reweave/sync"},
     {},
     R"(#include ["<](reweave/sim|sim/(runtime|strategy|schedule|support)))",
     "#include <reweave/sim.h>"},
    {"BoostContextStaysInTheRuntime",
     {"sim/", "engine/", "props/", "cli/", "fuzz/"},
     {"sim/runtime/"},
     "#include <boost/context",
     "#include <boost/context/fiber.hpp>"},
    {"EngineKnowsNothingAboveIt",
     {"engine/"},
     {},
     R"(#include ["<](props/|cli/|fuzz/|tests/|sim/|reweave/sim))",
     "#include <reweave/sim.h>"},
    {"OnlyParallelAndRunSynchronise",
     {"engine/"},
     {"engine/parallel/", "engine/run/"},
     R"(#include <reweave/sync|\bsync::)",
     "sync::mutex mutex_;"},
    {"OperatorsKnowNothingOfThreads",
     {"engine/data/", "engine/expr/", "engine/storage/", "engine/plan/", "engine/operators/"},
     {},
     R"(#include "engine/(parallel|run|api)/)",
     R"(#include "engine/parallel/channel.h")"},
    {"EngineIsDeterministic",
     {"engine/"},
     {},
     R"(std::(j?thread|(\w+_)?mutex|atomic|condition_variable|async|this_thread|call_once|random_device|rand)\b|)"
     R"(thread_local|_clock::now|clock_gettime|pthread_)",
     "std::atomic<int> count;"},
    {"ExecutionKnowsNoSqlOrPlanner",
     {"engine/"},
     {"engine/sql/", "engine/planner/", "engine/api/"},
     R"(#include "engine/(sql|planner)/)",
     R"(#include "engine/planner/planner.h")"},
    {"OnlyImportTouchesSqlite",
     {"engine/"},
     {"engine/import/"},
     R"(#include <sqlite3|\bsqlite3_)",
     "#include <sqlite3.h>"},
    {"TheOracleSharesNoCodeWithTheEngine",
     {"props/choice/", "props/model/", "props/text/", "props/sqlite/", "props/generate/", "props/oracle/"},
     {},
     R"(#include ["<](engine/|reweave/engine|props/(?!choice/|model/|text/|sqlite/|generate/|oracle/)))",
     R"(#include "props/harness/check.h")"},
    {"PropsKnowsNothingAboveIt",
     {"props/"},
     {},
     R"(#include "(cli|fuzz|tests|bench)/)",
     R"(#include "cli/frame/command.h")"},
};

bool starts_with_any(const std::string& path, const std::vector<std::string>& prefixes) {
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) { return path.starts_with(prefix); });
}

std::vector<std::string> offending_lines(const Rule& rule, std::istream& source) {
  const std::regex forbidden(rule.forbidden);
  std::vector<std::string> found;
  for (std::string line; std::getline(source, line);) {
    if (std::regex_search(line.substr(0, line.find("//")), forbidden)) found.push_back(line);
  }
  return found;
}

std::vector<std::string> files_under(const Rule& rule) {
  std::vector<std::string> files;
  for (const char* top : {"sim", "engine", "props", "cli", "fuzz"}) {
    if (!std::filesystem::exists(top)) continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top)) {
      const std::string path = entry.path().generic_string();
      const bool is_source = path.ends_with(".h") || path.ends_with(".cpp");
      if (is_source && starts_with_any(path, rule.within) && !starts_with_any(path, rule.except)) files.push_back(path);
    }
  }
  return files;
}

class IncludeRule : public testing::TestWithParam<Rule> {};

TEST_P(IncludeRule, Holds) {
  const Rule& rule = GetParam();
  std::istringstream example(rule.example);
  ASSERT_THAT(offending_lines(rule, example), ElementsAre(rule.example));

  const std::vector<std::string> files = files_under(rule);
  ASSERT_FALSE(files.empty()) << "run this from the root of the checkout";
  for (const std::string& path : files) {
    std::ifstream source(path);
    EXPECT_THAT(offending_lines(rule, source), IsEmpty()) << "in " << path;
  }
}

INSTANTIATE_TEST_SUITE_P(Layout, IncludeRule, testing::ValuesIn(rules),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace reweave
