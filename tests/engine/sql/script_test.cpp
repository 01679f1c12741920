#include "engine/sql/script.h"

#include <gmock/gmock.h>

namespace reweave::engine {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> statements_of(std::string_view script) {
  std::vector<std::string_view> statements;
  for (const auto& [sql, offset] : split_statements(script)) {
    EXPECT_EQ(script.substr(offset, sql.size()), sql);
    statements.push_back(sql);
  }
  return statements;
}

TEST(SplitStatements, TakesFilesAsPeopleSaveThem) {
  EXPECT_THAT(statements_of("\xEF\xBB\xBF-- one; two\r\nSELECT 1;;\r\nGO\r\n/* ; */ SELECT\r\n2 -- no semicolon"),
              ElementsAre("SELECT 1", "SELECT\r\n2"));
  EXPECT_THAT(statements_of(" ; -- nothing\n/* at all"), ElementsAre());
}

TEST(SplitStatements, IgnoresSemicolonsInQuotes) {
  EXPECT_THAT(statements_of("SELECT ';'';', \";\", [;], `;`; SELECT 'open; SELECT 3"),
              ElementsAre("SELECT ';'';', \";\", [;], `;`", "SELECT 'open; SELECT 3"));
}

TEST(DescribeAt, CountsCharactersAndPointsAtTheCause) {
  const std::string_view text = "SELECT 1;\r\nSELECT\t'é', nme\r\nFROM t";
  EXPECT_EQ(describe_at(text, text.find("nme"), "no such column"),
            "line 2, column 13: no such column\n"
            "  SELECT 'é', nme\n"
            "              ^");
}

TEST(DescribeAt, PointsPastTheEnd) {
  EXPECT_EQ(describe_at("\xEF\xBB\xBFSELECT", 9, "more"), "line 1, column 7: more\n  SELECT\n        ^");
}

TEST(DescribeAt, CutsALongLineBetweenCharacters) {
  std::string side;
  for (int i = 0; i < 100; ++i) side += "€";
  const std::string kept = side.substr(0, 48);
  EXPECT_EQ(describe_at(side + "\x1b" + side, side.size(), "here"),
            "line 1, column 101: here\n  ..." + kept + " " + kept + "...\n  " + std::string(19, ' ') + "^");
}

}  // namespace
}  // namespace reweave::engine
