#include "engine/sql/bind.h"

#include <gmock/gmock.h>

#include "engine/data/error.h"
#include "engine/import/sqlite_catalog.h"

namespace reweave::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

logical::Query bound(std::string_view sql) {
  return bind_sql(sql, *SqliteCatalog::from_script("CREATE TABLE t(a INTEGER, b TEXT, c REAL); CREATE TABLE u(d, e)"));
}

template <typename Operation>
std::vector<Operation> all_of_kind(const logical::Node& node) {
  std::vector<Operation> found;
  if (const auto* operation = std::get_if<Operation>(&node.operation)) found.push_back(*operation);
  for (const logical::Node& input : node.inputs) {
    for (const Operation& below : all_of_kind<Operation>(input)) found.push_back(below);
  }
  return found;
}

std::vector<std::string> columns_loaded_for(std::string_view sql) {
  const logical::Query query = bound(sql);
  std::vector<std::string> labels;
  for (const auto& table : all_of_kind<logical::TableRows>(query.root)) {
    for (const logical::TableColumn& column : table.columns) labels.push_back(query.columns[column.id].label);
  }
  return labels;
}

TEST(Bind, LoadsOnlyTheColumnsThatAreNamed) {
  EXPECT_THAT(columns_loaded_for("SELECT A FROM t WHERE EXISTS (SELECT * FROM u WHERE e = c)"),
              ElementsAre("t.a", "t.c", "u.e"));
  EXPECT_THAT(columns_loaded_for("SELECT count(*) FROM t"), ElementsAre());
}

TEST(Bind, NeedsNoBareColumnForAGroupedExpression) {
  const auto aggregates = all_of_kind<logical::Aggregate>(
      bound("SELECT (a + 1) * 2, sum(c), (SELECT a + 1) FROM t GROUP BY a + 1 HAVING sum(c) > 0").root);
  ASSERT_EQ(aggregates.size(), 1U);
  ASSERT_EQ(aggregates[0].calls.size(), 1U);
  EXPECT_EQ(aggregates[0].calls[0].call.function, AggregateFunction::sum);
}

TEST(Bind, RemovesTheDuplicatesOfARunOfUnionsOnce) {
  const logical::Query query = bound("SELECT a FROM t UNION SELECT d FROM u UNION SELECT 1 EXCEPT SELECT 2");
  EXPECT_EQ(all_of_kind<logical::UnionAll>(query.root).size(), 1U);
  EXPECT_EQ(all_of_kind<logical::Aggregate>(query.root).size(), 1U);
}

TEST(Bind, SharesAWindowAmongItsCalls) {
  const auto windows = all_of_kind<logical::Window>(
      bound("SELECT rank() OVER (ORDER BY a), sum(c) OVER (ORDER BY a ROWS 1 PRECEDING) FROM t").root);
  ASSERT_EQ(windows.size(), 1U);
  EXPECT_EQ(windows[0].calls.size(), 2U);
}

TEST(Bind, TakesOrderBySelectNullForNoOrder) {
  const logical::Query query = bound("SELECT row_number() OVER (ORDER BY (SELECT NULL)) FROM t");
  EXPECT_THAT(all_of_kind<logical::Window>(query.root).at(0).order, testing::IsEmpty());
  EXPECT_THAT(all_of_kind<logical::Join>(query.root), testing::IsEmpty());
}

TEST(Bind, ReadsHints) {
  const logical::Hints some =
      bound("SELECT a FROM t option (maxdop 3, Hash Join, ORDER GROUP, QUERYTRACEON 8649);").hints;
  EXPECT_EQ(some.max_dop, 3U);
  EXPECT_TRUE(some.hash_join && some.order_group && some.force_parallel);
  EXPECT_FALSE(some.merge_join || some.loop_join || some.hash_group || some.force_order || some.no_few_outer_rows);

  const logical::Hints rest =
      bound("SELECT 1 OPTION (MAXDOP 0, MERGE JOIN, LOOP JOIN, HASH GROUP, FORCE ORDER, QUERYTRACEON 2329)").hints;
  EXPECT_EQ(rest.max_dop, std::nullopt);
  EXPECT_TRUE(rest.merge_join && rest.loop_join && rest.hash_group && rest.force_order && rest.no_few_outer_rows);
}

TEST(Bind, RefusesWhatIsNotOneWholeQuery) {
  using namespace std::string_view_literals;
  EXPECT_THAT([] { bound("-- nothing"); }, ThrowsMessage<Error>(HasSubstr("expected SELECT")));
  EXPECT_THAT([] { bound("SELECT 1; SELECT 2"); }, ThrowsMessage<Error>(HasSubstr("more than one statement")));
  EXPECT_THAT([] { bound("SELECT\u00A01"); }, ThrowsMessage<Error>(HasSubstr("no-break space")));
  EXPECT_THAT([] { bound("SELECT 'open"); }, ThrowsMessage<Error>(HasSubstr("never closed")));
  EXPECT_THAT([] { bound("S\0E\0L\0"sv); }, ThrowsMessage<Error>(HasSubstr("UTF-16")));
}

TEST(Bind, GivesAnOffsetWhereverAQueryIsCutShort) {
  const std::string_view sql =
      "WITH w(x) AS (VALUES (x'00')) SELECT DISTINCT t.*, CASE WHEN a IN (1, 2) THEN CAST(b AS CHAR(2)) END, "
      "sum(c) FILTER (WHERE b LIKE 'a' ESCAPE '!') OVER (PARTITION BY a ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) "
      "FROM t LEFT JOIN (u, w) ON \"d\" IS NOT a ORDER BY 1 DESC NULLS LAST LIMIT 1, 2 OPTION (MAXDOP 2)";
  const auto catalog = SqliteCatalog::from_script("CREATE TABLE t(a, b, c); CREATE TABLE u(d)");
  EXPECT_EQ(bind_sql(sql, *catalog).results.size(), 5U);
  for (std::size_t length = 0; length < sql.size(); ++length) {
    try {
      bind_sql(sql.substr(0, length), *catalog);
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::bad_sql) << error.what();
      EXPECT_LE(error.sql_offset().value(), length);
    }
  }
}

}  // namespace
}  // namespace reweave::engine
