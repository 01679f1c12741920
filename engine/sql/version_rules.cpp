#include "engine/sql/version_rules.h"

#include <string_view>

#include "engine/import/functions/sqlite_formula.h"

namespace reweave::engine {
namespace {

bool holds(std::string_view condition) { return SqliteFormula(condition).compute({}).integer() != 0; }

}  // namespace

const VersionRules& linked_version_rules() {
  static const VersionRules rules{
      .in_unwraps_a_subquery = holds("2 IN ((VALUES (1), (2)))"),
      .arms_must_suit_affinity =
          holds("typeof(x) = 'integer' FROM (SELECT CAST(1 AS REAL) AS x WHERE 0 UNION SELECT 7)"),
      .later_arm_lends_affinity =
          holds("typeof(x) = 'real' FROM (SELECT 7 AS x UNION SELECT y FROM (SELECT CAST(1 AS REAL) AS y) WHERE 0)"),
      .dead_operand_keeps_calls = holds("count(*) = 1 FROM (SELECT 0 AND count(*) FROM (VALUES (1), (2)))"),
      .compound_ignores_late_collation = holds(
          "count(*) = 1 FROM (SELECT max('a'), count(*) OVER () UNION SELECT c, 1 FROM (SELECT 'A' COLLATE NOCASE c))"),
      .lone_candidate_lends_no_collation = holds("NOT 'A' IN ('a' COLLATE NOCASE)"),
      .table_star_is_unmerged =
          holds("i IS NULL FROM (SELECT a.* FROM (SELECT 1 AS i) AS a RIGHT JOIN (SELECT 2 AS i) USING (i))"),
      .in_trusts_real_affinity =
          holds("(SELECT 9007199254740993 UNION ALL SELECT CAST(1 AS REAL)) NOT IN (SELECT 9007199254740993)")};
  return rules;
}

}  // namespace reweave::engine
