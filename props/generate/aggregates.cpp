#include <format>
#include <utility>

#include "props/generate/context.h"

namespace reweave::props {
namespace {

/// An aggregate function and its argument, as a pattern with a place for DISTINCT and one for FILTER or OVER.
struct AggregateCall {
  std::string function;
  Term argument;
  Term result;

  Term write(std::string_view quantifier, std::string_view suffix) const {
    Term term = result;
    term.sql = std::format("{}({}{}){}", function, quantifier, argument.sql, suffix);
    // The order of the pieces is open, but their total length is not.
    if (function == "group_concat") term.sql = "length(" + term.sql + ")";
    return term;
  }
};

/// The argument always names a column: SQL gives an aggregate to the query that its columns come from.
AggregateCall draw_aggregate(QueryContext& context, const Scope& scope, int depth, bool windowed) {
  // Only group_concat has a state that grows, and so needs spilling of its own.
  const unsigned concatenates = context.features.has(Feature::little_memory) ? 6 : 1;
  const std::size_t function = context.choices.weighted({6, 6, 3, 5, 2, 2, windowed ? 0U : concatenates});
  if (function == 0) return {"count", {"*"}};
  const bool adds = function == 1 || function == 4 || function == 5;
  Term argument = generate_expression(context, scope, adds ? Kind::number : Kind::any, depth);
  if (function == 2 || (adds && !argument.tame)) return {"count", argument};
  if (function == 6) return {argument.tame ? "group_concat" : "count", unambiguous(argument)};
  if (function == 3) {
    argument = unambiguous(argument);
    return {context.choices.pick({"min", "max"}), argument, {.kind = argument.kind, .tame = argument.tame}};
  }
  if (function == 4) return {"total", argument, {.kind = Kind::real}};
  if (function == 5) return {"avg", argument, {.kind = Kind::real, .tame = false}};
  // A sliding sum in SQLite stays REAL once a REAL has passed through its frame.
  if (windowed && argument.kind == Kind::number) return {"total", argument, {.kind = Kind::real}};
  return {"sum", argument, {.kind = argument.kind, .ambiguous = argument.kind == Kind::number}};
}

std::string draw_filter(QueryContext& context, const Scope& scope) {
  if (!context.features.use(Feature::filters, 15)) return "";
  return " FILTER (WHERE " + generate_predicate(context, scope, 0).sql + ")";
}

/// With `total`, every term of the scope is a key, so that rows which tie cannot be told apart.
std::string draw_window(QueryContext& context, const Scope& scope, bool total) {
  std::vector<std::string> partition;
  std::vector<std::string> order;
  for (const Term& term : scope.terms) {
    if (!total && context.choices.chance(30)) continue;
    if (context.choices.chance(partition.empty() ? 55 : 20)) {
      partition.push_back(term.sql);
    } else {
      order.push_back(term.sql + generate_direction(context.choices));
    }
  }
  if (order.empty() && context.choices.chance(40)) order.emplace_back("(SELECT NULL)");
  return std::format("{}{:n:}{}{}{:n:}", partition.empty() ? "" : "PARTITION BY ", partition,
                     partition.empty() || order.empty() ? "" : " ", order.empty() ? "" : "ORDER BY ", order);
}

std::string draw_frame(Choices& choices) {
  constexpr std::string_view bounds[] = {"UNBOUNDED PRECEDING", "3 PRECEDING", "1 PRECEDING",        "CURRENT ROW",
                                         "1 FOLLOWING",         "2 FOLLOWING", "UNBOUNDED FOLLOWING"};
  const std::size_t start = choices.below(std::size(bounds) - 1);
  const std::size_t least_end = std::max<std::size_t>(start, 1);
  const std::size_t end = least_end + choices.below(std::size(bounds) - least_end);
  return std::format(" ROWS BETWEEN {} AND {}", bounds[start], bounds[end]);
}

/// A function whose value depends on the order of rows that tie.
Term draw_positional_window(QueryContext& context, const Scope& scope) {
  Choices& choices = context.choices;
  const std::string window = draw_window(context, scope, true);
  const std::size_t form = choices.weighted({4, 3, 3});
  if (form == 0) return {.sql = std::format("row_number() OVER ({})", window), .collision = 0.1};
  if (form == 1) {
    const AggregateCall call = draw_aggregate(context, scope, 0, true);
    return call.write("", std::format(" OVER ({}{})", window, draw_frame(choices)));
  }
  const Term value = pick_term(context, scope, Kind::any);
  std::string arguments = value.sql;
  if (choices.chance(50)) arguments += std::format(", {}", choices.pick({1, 2, 0, 5}));
  const bool has_default = arguments != value.sql && choices.chance(50);
  if (has_default) arguments += ", " + generate_literal(context, value.kind).sql;
  return {std::format("{}({}) OVER ({})", choices.pick({"lag", "lead"}), arguments, window), value.kind, value.tame,
          has_default && value.kind != Kind::integer};
}

}  // namespace

Term generate_aggregate(QueryContext& context, const Scope& scope) {
  AggregateCall call = draw_aggregate(context, scope, 2, false);
  const bool can_be_distinct = call.argument.sql != "*" && (call.function == "count" || !call.argument.ambiguous);
  const bool distinct = can_be_distinct && context.features.use(Feature::distinct, 35);
  return call.write(distinct ? "DISTINCT " : "", draw_filter(context, scope));
}

std::string add_windows(QueryContext& context, Scope& scope) {
  Choices& choices = context.choices;
  Scope inputs{.rows = scope.rows, .has_columns = false};
  choices.repeat(SpanKind::item, {.min = 1, .max = 3, .percent = 65},
                 [&] { inputs.terms.push_back(unambiguous(pick_term(context, scope, Kind::any))); });
  scope = inputs;

  const bool positional = choices.chance(60);
  if (positional) scope.terms.push_back(draw_positional_window(context, inputs));
  std::string clause;
  choices.repeat(SpanKind::item, {.min = positional ? 0U : 1U, .max = 2, .percent = 30}, [&] {
    std::string over = "(" + draw_window(context, inputs, false) + ")";
    if (clause.empty() && choices.chance(15)) clause = " WINDOW w AS " + std::exchange(over, "w");
    if (choices.chance(50)) {
      const AggregateCall call = draw_aggregate(context, inputs, 0, true);
      scope.terms.push_back(call.write("", draw_filter(context, inputs) + " OVER " + over));
    } else {
      scope.terms.push_back({std::format("{}() OVER {}", choices.pick({"rank", "dense_rank"}), over)});
    }
  });
  return clause;
}

std::string generate_direction(Choices& choices) {
  const std::string direction = choices.chance(35) ? " DESC" : "";
  return choices.chance(12) ? direction + choices.pick({" NULLS FIRST", " NULLS LAST"}) : direction;
}

}  // namespace reweave::props
