#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "props/generate/context.h"

namespace reweave::props {
namespace {

Relation draw_values(QueryContext& context) {
  Relation values{.columns = {{"column1"}, {"column2", Kind::text}}, .rows = 0};
  context.choices.repeat(SpanKind::rows, {.min = 1, .max = 5, .percent = 70}, [&] {
    const Term key = generate_literal(context, Kind::integer);
    values.sql += std::format("{}({}, {})", values.sql.empty() ? "(VALUES " : ", ", key.sql,
                              generate_literal(context, Kind::text).sql);
    ++values.rows;
  });
  values.sql += ')';
  return values;
}

/// A subquery in FROM: in place, as a common table expression, or as a view.
Relation draw_derived_table(QueryContext& context) {
  const std::size_t form = context.choices.weighted({12, 4, 2, 1});
  if (form == 3) return draw_values(context);
  // A view cannot see the query's WITH clause.
  std::vector<Relation> hidden;
  std::vector<std::string> with_clause;
  const auto swap_names = [&] {
    if (form != 2) return;
    std::swap(hidden, context.named_queries);
    std::swap(with_clause, context.with_clause);
  };
  swap_names();
  Relation query = generate_query(context, {});
  swap_names();
  if (form == 0) {
    query.sql = "(" + query.sql + ")";
    return query;
  }
  const std::string name = context.new_name(form == 1 ? 'q' : 'v');
  if (form == 1) {
    context.with_clause.push_back(std::format("{} AS ({})", name, query.sql));
  } else {
    context.views.push_back({name, std::format("CREATE VIEW {} AS {}{:n:} {}", name, with_clause.empty() ? "" : "WITH ",
                                               with_clause, query.sql)});
  }
  query.sql = name;
  return context.named_queries.emplace_back(query);
}

struct Source {
  std::string sql;
  Scope scope;
  bool is_table = false;
};

Source draw_source(QueryContext& context) {
  Choices& choices = context.choices;
  Source source;
  Relation relation;
  if (context.nest(Feature::derived_tables, 45)) {
    relation = draw_derived_table(context);
  } else if (!context.named_queries.empty() && choices.chance(35)) {
    relation = choices.pick(context.named_queries);
  } else {
    const std::size_t table = choices.below(context.tables.tables.size());
    relation = context.tables.relations[table];
    source.is_table = true;
    if (!context.tables.tables[table].without_rowid && context.features.use(Feature::indexes, 6)) {
      relation.columns.push_back({.sql = "rowid", .stored = true, .collision = 1 / (relation.rows + 1)});
    }
  }
  const std::string alias = context.new_name('r');
  for (Term& column : relation.columns) column.sql = alias + "." + column.sql;
  source.sql = relation.sql + " AS " + alias;
  source.scope = {relation.columns, relation.rows};
  return source;
}

/// The first column of a table is its key.
enum class Columns { first, any };

Term match_columns(QueryContext& context, const Scope& left, const Scope& right, Columns columns) {
  Choices& choices = context.choices;
  const bool any_columns = columns == Columns::any;
  Term a = any_columns ? pick_term(context, left, Kind::any) : left.terms[0];
  Term b = any_columns ? pick_term(context, right, Kind::any) : right.terms[0];
  const bool comparable = a.kind == b.kind || (is_numeric(a.kind) && is_numeric(b.kind));
  if (!comparable && !(a.stored && b.stored && context.features.use(Feature::mixed_types, 15))) {
    const auto has_number = [](const Scope& scope) {
      return std::any_of(scope.terms.begin(), scope.terms.end(), [](const Term& t) { return is_numeric(t.kind); });
    };
    const Kind kind = has_number(left) && has_number(right) ? Kind::number : Kind::text;
    a = pick_term(context, left, kind);
    b = pick_term(context, right, kind);
  }
  if (is_numeric(a.kind) && a.tame && context.features.use(Feature::expressions, 12)) a.sql += " + 1";
  if (a.kind == Kind::text && context.features.use(Feature::collations, 20)) a.sql += " COLLATE NOCASE";
  if (choices.chance(30)) std::swap(a, b);

  const std::size_t form = choices.weighted({16, context.features.has(Feature::nulls) ? 6U : 1U, 2});
  const char* comparison = form == 2 ? choices.pick({"<", ">=", "<>"}) : (form == 1 ? "IS" : "=");
  return {.sql = std::format("{} {} {}", a.sql, comparison, b.sql),
          .collision = form == 2 ? 1 : std::sqrt(a.collision * b.collision)};
}

enum class JoinType { inner, left, right, full, comma };

class JoinChain {
 public:
  explicit JoinChain(QueryContext& context) : context_(context) {
    Source first = context.choices.spanned(SpanKind::source, [&] { return draw_source(context); });
    from_ = {first.sql, first.scope};
    is_one_table_ = first.is_table;
  }

  FromClause extend() && {
    if (context_.features.use(Feature::joins, 65)) {
      context_.choices.repeat(SpanKind::source, {.min = 1, .max = 4, .percent = 30}, [&] { add_join(); });
    }
    return std::move(from_);
  }

 private:
  /// How two sides are matched: the words before and after the right side, and the share of pairs that it keeps.
  struct Condition {
    std::string prefix;
    std::string suffix;
    double share = 1;
  };

  JoinType draw_type() {
    if (context_.features.use(Feature::outer_joins, 55)) {
      return context_.choices.pick({JoinType::left, JoinType::left, JoinType::right, JoinType::full});
    }
    return context_.choices.chance(15) ? JoinType::comma : JoinType::inner;
  }

  Condition draw_condition(const Source& right, JoinType type) {
    const Term& left_key = from_.scope.terms[0];
    const Term& right_key = right.scope.terms[0];
    // SQLite merges the two keys of RIGHT or FULL JOIN ... USING in ways that depend on its plan, unless they are
    // alike.
    const bool share_names =
        is_one_table_ && right.is_table && type != JoinType::comma && left_key.kind == right_key.kind;
    const double key_share = std::sqrt(left_key.collision * right_key.collision);
    switch (context_.choices.weighted(
        {30, share_names ? 4U : 0U, share_names ? 1U : 0U, type == JoinType::inner ? 1U : 0U})) {
      case 1:
        return {"", " USING (k)", key_share};
      case 2:
        return {"NATURAL ", "", key_share};
      case 3:
        return {"CROSS ", "", 1};
      default:
        break;
    }
    Term match = generate_match(context_, from_.scope, right.scope);
    if (context_.features.use(Feature::compound_keys, 60)) {
      const Term second = match_columns(context_, from_.scope, right.scope, Columns::any);
      match.sql += " AND " + second.sql;
      match.collision = std::min(match.collision, second.collision);
    }
    if (context_.features.use(Feature::filters, 20)) {
      Scope both = from_.scope;
      both.terms.append_range(right.scope.terms);
      both.rows *= right.scope.rows;
      match.sql += " AND " + generate_filter(context_, both, context_.choices.chance(20) ? 1 : 0);
    }
    return {"", (type == JoinType::comma ? "" : " ON ") + match.sql, match.collision};
  }

  void add_join() {
    const Source right = draw_source(context_);
    const JoinType type = draw_type();
    const Condition condition = draw_condition(right, type);
    const double matches = from_.scope.rows * right.scope.rows * condition.share;
    if (matches > max_join_rows) return;

    if (type == JoinType::comma) {
      from_.sql += ", " + right.sql;
      from_.conditions.push_back(condition.suffix);
    } else {
      constexpr std::string_view keywords[] = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
      from_.sql +=
          std::format(" {}{} {}{}", condition.prefix, keywords[std::to_underlying(type)], right.sql, condition.suffix);
    }
    from_.scope.terms.append_range(right.scope.terms);
    from_.scope.rows = std::max({matches, from_.scope.rows, right.scope.rows});
    is_one_table_ = false;
    from_.allows_star = !has_merged_columns_;
    has_merged_columns_ =
        has_merged_columns_ || condition.prefix == "NATURAL " || condition.suffix.starts_with(" USING");
  }

  QueryContext& context_;
  FromClause from_;
  bool is_one_table_ = false;
  bool has_merged_columns_ = false;
};

}  // namespace

Term generate_match(QueryContext& context, const Scope& left, const Scope& right) {
  return match_columns(context, left, right, context.choices.chance(35) ? Columns::any : Columns::first);
}

FromClause generate_from(QueryContext& context) { return JoinChain(context).extend(); }

}  // namespace reweave::props
