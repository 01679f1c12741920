#include <algorithm>
#include <format>

#include "props/generate/context.h"

namespace reweave::props {
namespace {

/// A term computed from `operands`, which take the places of the `{}` in `pattern`.
Term computed(Kind kind, std::string_view pattern, const std::vector<Term>& operands) {
  Term term{.kind = kind, .ambiguous = kind == Kind::number || kind == Kind::any, .constant = true};
  for (const Term& operand : operands) {
    const std::size_t place = pattern.find("{}");
    term.sql.append(pattern.substr(0, place)).append(operand.sql);
    pattern.remove_prefix(place + 2);
    term.tame = term.tame && operand.tame;
    term.constant = term.constant && operand.constant;
    // Only CAST keeps a column's collation, but every operator keeps an explicit one.
    term.ambiguous = term.ambiguous || (kind == Kind::text && operand.ambiguous);
  }
  term.sql.append(pattern);
  return term;
}

/// An operator or function, with one letter for the kind of each operand: integer, real, number, text, any, or
/// predicate. A capital letter stands for an operand that need not be tame.
struct Rule {
  std::string_view pattern;
  std::string_view operands;
  bool exact = true;
};

constexpr Rule integer_operators[] = {{"({} + {})", "ii"},  {"({} - {})", "ii"},
                                      {"({} * {})", "ii"},  {"({} / {})", "ii"},
                                      {"({} % {})", "Ii"},  {"({} % 3)", "I"},
                                      {"({} / 2)", "I"},    {"(- {})", "i"},
                                      {"(+ {})", "I"},      {"({} + {} * 2 - {})", "iii"},
                                      {"({} & {})", "II"},  {"({} | {} << 1)", "ii"},
                                      {"(~ {} >> 1)", "I"}, {"CAST({} AS INTEGER)", "A"},
                                      {"{}", "p"}};
constexpr Rule integer_functions[] = {{"abs({})", "i"},           {"length({})", "A"},
                                      {"instr({}, {})", "tt"},    {"min({}, {})", "II"},
                                      {"max({}, {}, {})", "III"}, {"CAST(strftime('%m', {}) AS INTEGER)", "t"}};
constexpr Rule real_operators[] = {{"({} + {})", "rn"},       {"({} - {})", "nr"}, {"({} * {})", "ri"},
                                   {"({} / 4.0)", "n"},       {"(- {})", "R"},     {"({} / {})", "rn", false},
                                   {"CAST({} AS REAL)", "A"}, {"({} % 3)", "r"}};
constexpr Rule real_functions[] = {
    {"abs({})", "R"}, {"round({})", "n"}, {"round({}, 1)", "n", false}, {"max({}, {})", "RR"}};
constexpr Rule number_operators[] = {
    {"({} + {})", "nn"}, {"({} * {})", "nn"}, {"({} / 2)", "n"}, {"({} + 1)", "a"}, {"CAST({} AS NUMERIC)", "a"}};
constexpr Rule number_functions[] = {{"abs({})", "n"}, {"min({}, {})", "NN"}};
constexpr Rule text_operators[] = {{"({} || {})", "Tt"}, {"({} || '-' || {})", "ta"}, {"CAST({} AS TEXT)", "a"}};
constexpr Rule text_functions[] = {{"lower({})", "T"},
                                   {"upper({})", "T"},
                                   {"substr({}, {})", "Ti"},
                                   {"substr({}, {}, {})", "Tii"},
                                   {"substr({}, -2, 1)", "T"},
                                   {"trim({})", "T"},
                                   {"trim({}, 'ab')", "T"},
                                   {"replace({}, {}, {})", "ttt"},
                                   {"typeof({})", "A"},
                                   {"date({})", "t"},
                                   {"date('2000-01-31', {} || ' days')", "i"},
                                   {"datetime({}, 'start of month', '+1 month')", "t"},
                                   {"strftime('%Y-%m', {})", "t"}};

std::span<const Rule> rules_for(Kind kind, bool functions) {
  using Rules = std::span<const Rule>;
  switch (kind) {
    case Kind::integer:
      return functions ? Rules(integer_functions) : Rules(integer_operators);
    case Kind::real:
      return functions ? Rules(real_functions) : Rules(real_operators);
    case Kind::text:
      return functions ? Rules(text_functions) : Rules(text_operators);
    default:
      return functions ? Rules(number_functions) : Rules(number_operators);
  }
}

Term apply_rule(QueryContext& context, const Scope& scope, Kind kind, const Rule& rule, int depth) {
  std::vector<Term> operands;
  for (const char letter : rule.operands) {
    const bool must_be_tame = letter >= 'a';
    const std::size_t index = std::string_view("irtnap").find(static_cast<char>(letter | 0x20));
    if (letter == 'p') {
      operands.push_back(generate_predicate(context, scope, depth));
    } else if (must_be_tame) {
      operands.push_back(generate_tame(context, scope, static_cast<Kind>(index), depth));
    } else {
      operands.push_back(generate_expression(context, scope, static_cast<Kind>(index), depth));
    }
  }
  Term term = computed(kind, rule.pattern, operands);
  term.tame = term.tame && rule.exact;
  return term;
}

/// An expression that is one of two others of the same kind.
Term generate_choice(QueryContext& context, const Scope& scope, Kind kind, int depth) {
  const Term first = generate_expression(context, scope, kind, depth);
  const Term second = generate_expression(context, scope, kind, depth);
  const std::size_t form = context.choices.below(7);
  if (form < 3) {
    constexpr std::string_view functions[] = {"coalesce({}, {})", "ifnull({}, {})", "nullif({}, {})"};
    return computed(kind, functions[form], {first, second});
  }
  if (form == 3) {
    const Term subject = pick_term(context, scope, Kind::any);
    const Term value = generate_literal(context, subject.kind);
    return computed(kind, "CASE {} WHEN {} THEN {} ELSE {} END", {subject, value, first, second});
  }
  const Term condition = generate_predicate(context, scope, depth);
  if (form == 4) return computed(kind, "CASE WHEN {} THEN {} END", {condition, first});
  return computed(kind, form == 5 ? "CASE WHEN {} THEN {} ELSE {} END" : "iif({}, {}, {})", {condition, first, second});
}

/// The scope for a subquery to be correlated with, if it may be.
const Scope* draw_correlation(QueryContext& context, const Scope& scope, unsigned percent) {
  const bool is_affordable = scope.has_columns && scope.rows <= max_join_rows / 4;
  return is_affordable && context.choices.chance(percent) ? &scope : nullptr;
}

Term generate_scalar_subquery(QueryContext& context, const Scope& scope, Kind kind) {
  const Scope* outer = draw_correlation(context, scope, 65);
  const Relation query = generate_query(context, {.kinds = {kind}, .outer = outer, .one_row = true});
  const Term& column = query.columns[0];
  return {"(" + query.sql + ")", column.kind, column.tame, column.ambiguous};
}

Term generate_subquery_test(QueryContext& context, const Scope& scope) {
  const std::size_t form = context.choices.weighted({4, 4, 2});
  const std::string_view negation = context.choices.chance(28) ? "NOT " : "";
  if (form == 0) {
    const Scope* outer = draw_correlation(context, scope, 90);
    return {std::format("({}EXISTS ({}))", negation, generate_query(context, {.outer = outer}).sql)};
  }
  Term left = pick_term(context, scope, Kind::any);
  const Kind kind = is_numeric(left.kind) ? Kind::number : left.kind;
  if (form == 1) {
    // SQLite converts the left side of IN in place, which would change an aggregate that is also shown.
    if (!scope.has_columns) left.sql = std::format("coalesce({}, NULL)", left.sql);
    const Scope* outer = draw_correlation(context, scope, 25);
    const Relation query = generate_query(context, {.kinds = {kind}, .outer = outer});
    return {std::format("({} {}IN ({}))", left.sql, negation, query.sql)};
  }
  const char* comparison = context.choices.pick({"<=", "<=", "<>", "<>", ">=", "="});
  return {std::format("({} {} {})", left.sql, comparison, generate_scalar_subquery(context, scope, kind).sql)};
}

/// Which end of the domain a literal leans to, so that most rows pass a comparison with it.
enum class Lean { neither, low, high };

Term leaning_literal(QueryContext& context, Kind kind, Lean lean) {
  if (kind == Kind::any || kind == Kind::number) kind = context.choices.chance(30) ? Kind::real : Kind::integer;
  Term literal{.sql = "NULL", .kind = kind, .constant = true, .collision = 1};
  if (context.features.use(Feature::nulls, 2)) return literal;
  const std::size_t size = context.domain.size();
  std::size_t rank = context.choices.below(size);
  if (lean != Lean::neither) rank = lean == Lean::low ? rank / 3 : size - 1 - (rank / 3);
  const std::int64_t key = context.domain.key(rank);
  if (kind == Kind::integer) literal.sql = to_sql(Value(key));
  if (kind == Kind::real) literal.sql = to_sql(Value(static_cast<double>(key) + context.choices.pick({0.0, 0.5})));
  if (kind == Kind::text) literal.sql = to_sql(Value(Domain::word(rank)));
  return literal;
}

/// Something to compare `left` with. It is of another type only where affinity is beyond doubt.
Term generate_comparand(QueryContext& context, const Scope& scope, const Term& left, Lean lean, int depth) {
  if (left.stored && context.features.use(Feature::mixed_types, 12)) {
    Term other = pick_term(context, scope, Kind::any);
    if (other.stored && other.sql != left.sql && context.choices.chance(50)) return other;
    const std::int64_t key = context.domain.key(context.choices.below(context.domain.size()));
    return {.sql = left.kind == Kind::text ? std::to_string(key) : std::format("'{}'", key), .constant = true};
  }
  const Kind kind = is_numeric(left.kind) ? Kind::number : left.kind;
  Term other = context.choices.chance(30) ? generate_expression(context, scope, kind, depth) : left;
  return other.sql != left.sql ? other : leaning_literal(context, left.kind, lean);
}

Term generate_test(QueryContext& context, const Scope& scope, int depth) {
  Choices& choices = context.choices;
  Term left = generate_expression(context, scope, Kind::any, depth);
  if (left.constant) left = pick_term(context, scope, Kind::any);
  if (left.kind == Kind::text && context.features.use(Feature::collations, 20)) left.sql += " COLLATE NOCASE";
  const auto test = [&](std::string_view pattern, std::initializer_list<Lean> comparands) {
    std::vector<Term> operands{left};
    for (const Lean lean : comparands) operands.push_back(generate_comparand(context, scope, left, lean, depth));
    return computed(Kind::integer, pattern, operands);
  };
  switch (choices.weighted({5, 4, 4, 1, 2, 2, 1, 2, left.kind == Kind::text && left.tame ? 5U : 0U})) {
    case 0:
      return test(choices.pick({"({} <> {})", "({} != {})", "({} IS NOT {})"}), {Lean::neither});
    case 1:
      return test(choices.chance(25) ? "({} < {})" : "({} <= {})", {Lean::high});
    case 2:
      return test(choices.chance(25) ? "({} > {})" : "({} >= {})", {Lean::low});
    case 3:
      return test(choices.chance(25) ? "({} IS {})" : "({} = {})", {Lean::low});
    case 4:
      return test(choices.chance(15) ? "({} IS NULL)" : "({} IS NOT NULL)", {});
    case 5:
      return test("({} BETWEEN {} AND {})", {Lean::low, Lean::high});
    case 6:
      return test("({} NOT BETWEEN {} AND {})", {Lean::neither, Lean::low});
    case 7:
      return test(choices.chance(30) ? "({} NOT IN ({}, {}, {}))" : "({} IN ({}, {}, {}))",
                  {Lean::low, Lean::neither, Lean::neither});
    default:
      return test(choices.pick({"({} LIKE 'a%')", "({} LIKE '%B%')", "({} NOT LIKE '_b')", "({} GLOB '[a-b]*')",
                                "({} NOT GLOB '?a*')", "({} NOT LIKE 'a!%%' ESCAPE '!')"}),
                  {});
  }
}

Term converted(const Term& term, Kind kind) {
  if (fits(term.kind, kind)) return term;
  if (kind == Kind::text) return computed(kind, term.tame ? "CAST({} AS TEXT)" : "typeof({})", {term});
  Term number = term.kind == Kind::text ? computed(Kind::integer, "length({})", {term}) : term;
  if (fits(number.kind, kind)) return number;
  return kind == Kind::real ? computed(kind, "CAST({} AS REAL)", {number})
                            : computed(Kind::integer, "CAST({} AS INTEGER)", {number});
}

}  // namespace

Term generate_literal(QueryContext& context, Kind kind) { return leaning_literal(context, kind, Lean::neither); }

Term pick_term(QueryContext& context, const Scope& scope, Kind kind) {
  if (scope.terms.empty()) return generate_literal(context, kind);
  const std::size_t start = context.choices.below(scope.terms.size());
  for (std::size_t i = 0; i < scope.terms.size(); ++i) {
    const Term& term = scope.terms[(start + i) % scope.terms.size()];
    if (fits(term.kind, kind)) return term;
  }
  return converted(scope.terms[start], kind);
}

Term generate_expression(QueryContext& context, const Scope& scope, Kind kind, int depth) {
  return context.choices.spanned(SpanKind::expression, [&] {
    Choices& choices = context.choices;
    if (depth <= 0 || !context.features.use(Feature::expressions, 45)) {
      return depth < 2 && choices.chance(20) ? generate_literal(context, kind) : pick_term(context, scope, kind);
    }
    if (context.nest(Feature::subqueries, 10)) return generate_scalar_subquery(context, scope, kind);
    if (kind == Kind::any || kind == Kind::number) {
      const unsigned mixed = context.features.has(Feature::mixed_types) ? 2 : 0;
      const unsigned other = kind == Kind::any ? 1 : 0;
      kind = static_cast<Kind>(choices.weighted({6, 2, 3 * other, mixed, mixed * other / 2}));
    }
    if (kind == Kind::any || choices.chance(25)) return generate_choice(context, scope, kind, depth - 1);
    const bool function = context.features.use(Feature::functions, 55);
    return apply_rule(context, scope, kind, choices.pick(rules_for(kind, function)), depth - 1);
  });
}

Term generate_tame(QueryContext& context, const Scope& scope, Kind kind, int depth) {
  const Term term = generate_expression(context, scope, kind, depth);
  return term.tame ? term : generate_literal(context, kind);
}

Term generate_predicate(QueryContext& context, const Scope& scope, int depth) {
  Term predicate = context.choices.spanned(SpanKind::expression, [&] {
    if (depth > 0 && context.nest(Feature::subqueries, 45)) return generate_subquery_test(context, scope);
    if (depth <= 0 || !context.choices.chance(30)) return generate_test(context, scope, depth - 1);
    const Term left = generate_predicate(context, scope, depth - 1);
    const Term right = generate_predicate(context, scope, depth - 1);
    const char* pattern = context.choices.pick({"({} OR {})", "({} OR {})", "({} AND {})", "(NOT {} OR {})"});
    return computed(Kind::integer, pattern, {left, right});
  });
  predicate.tame = true;
  return predicate;
}

std::string generate_filter(QueryContext& context, const Scope& scope, int depth) {
  std::string predicate = generate_predicate(context, scope, depth).sql;
  if (!context.choices.chance(30)) return predicate;
  const Term term = pick_term(context, scope, Kind::any);
  return std::format("({} OR {} IS NOT {})", predicate, term.sql, generate_literal(context, term.kind).sql);
}

Term unambiguous(Term term) {
  if (!term.ambiguous) return term;
  Term settled = term.kind == Kind::text ? computed(Kind::text, "lower({})", {term})
                                         : computed(Kind::real, "CAST({} AS REAL)", {term});
  settled.ambiguous = false;
  settled.collision = term.kind == Kind::any ? 1 : term.collision;
  return settled;
}

}  // namespace reweave::props
