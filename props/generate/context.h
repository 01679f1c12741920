#pragma once

#include <optional>
#include <string>
#include <vector>

#include "props/generate/features.h"
#include "props/generate/tables.h"
#include "props/generate/term.h"

// The grammar of generated queries. Its rules call each other, and draw one choice a statement.

namespace reweave::props {

/// No join is made whose result is estimated to be larger, so that a schedule stays cheap.
inline constexpr double max_join_rows = 400;

/// What the rules share while they write one query.
struct QueryContext {
  Choices& choices;
  Features& features;
  const Domain& domain;
  const GeneratedTables& tables;

  std::vector<std::string> with_clause;
  std::vector<View> views;
  std::vector<Relation> named_queries;  ///< The common table expressions and views so far.
  int subqueries_left = 4;
  /// A plan may run each level again for every row of the level above, so large tables allow few.
  int levels_left = 1;
  int names_made = 0;

  std::string new_name(char prefix) { return prefix + std::to_string(++names_made); }

  /// Whether to nest one more SELECT here.
  bool nest(Feature feature, unsigned percent) {
    if (subqueries_left == 0 || levels_left == 0 || !features.use(feature, percent)) return false;
    --subqueries_left;
    return true;
  }
};

/// What a SELECT must be like.
struct QueryRequest {
  bool outermost = false;
  std::vector<Kind> kinds;       ///< Its columns; any if empty.
  const Scope* outer = nullptr;  ///< The scope that it should be correlated with.
  bool one_row = false;
};

/// A SELECT whose answer is determined, up to the freedom that the outermost one's contract gives.
Relation generate_query(QueryContext& context, const QueryRequest& request);

struct FromClause {
  std::string sql;
  Scope scope;
  std::vector<std::string> conditions;  ///< Those of its joins that belong in WHERE.
  /// SQLite cannot expand a star when USING has merged a column that a later table also has.
  bool allows_star = true;
};

FromClause generate_from(QueryContext& context);

/// A condition that matches a row of `left` with a few of `right`, and the share of pairs that it keeps.
Term generate_match(QueryContext& context, const Scope& left, const Scope& right);

Term generate_literal(QueryContext& context, Kind kind);

/// One of the scope's terms, converted if none fits.
Term pick_term(QueryContext& context, const Scope& scope, Kind kind);

Term generate_expression(QueryContext& context, const Scope& scope, Kind kind, int depth = 2);

/// An expression whose values are small and add exactly.
Term generate_tame(QueryContext& context, const Scope& scope, Kind kind, int depth);

Term generate_predicate(QueryContext& context, const Scope& scope, int depth = 2);

/// A predicate for WHERE or HAVING, which is more likely to let rows pass.
std::string generate_filter(QueryContext& context, const Scope& scope, int depth);

/// `term`, converted if need be so that its equal values are identical.
Term unambiguous(Term term);

Term generate_aggregate(QueryContext& context, const Scope& scope);

/// Narrows `scope` to a few terms, and adds window functions over those. Returns the WINDOW clause, if any.
std::string add_windows(QueryContext& context, Scope& scope);

/// Such as ` DESC NULLS FIRST`, or nothing.
std::string generate_direction(Choices& choices);

}  // namespace reweave::props
