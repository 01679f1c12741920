#include "engine/expr/function.h"

#include <algorithm>
#include <array>

#include "engine/data/collation.h"
#include "engine/expr/traits.h"

namespace reweave::engine {
namespace {

constexpr std::size_t any_count = SIZE_MAX;
constexpr std::size_t most_sql_arguments = 127;

constexpr auto function_table = [] {
  using enum Function;
  using enum Notation;
  using enum Result;
  constexpr bool strict = true;
  return std::to_array<FunctionTraits>({
      {add, "add", infix, "+", 2, 2, arithmetic, strict},
      {subtract, "subtract", infix, "-", 2, 2, arithmetic, strict},
      {multiply, "multiply", infix, "*", 2, 2, arithmetic, strict},
      {divide, "divide", infix, "/", 2, 2, arithmetic, strict},
      {remainder, "remainder", infix, "%", 2, 2, arithmetic, strict},
      {negate, "negate", prefix, "-", 1, 1, arithmetic, strict},
      {bit_and, "bit_and", infix, "&", 2, 2, integer, strict},
      {bit_or, "bit_or", infix, "|", 2, 2, integer, strict},
      {bit_not, "bit_not", prefix, "~", 1, 1, integer, strict},
      {shift_left, "shift_left", infix, "<<", 2, 2, integer, strict},
      {shift_right, "shift_right", infix, ">>", 2, 2, integer, strict},
      {concat, "concat", infix, "||", 2, 2, text, strict},
      {equal, "equal", infix, "=", 2, 2, integer, strict},
      {not_equal, "not_equal", infix, "<>", 2, 2, integer, strict},
      {less, "less", infix, "<", 2, 2, integer, strict},
      {less_equal, "less_equal", infix, "<=", 2, 2, integer, strict},
      {greater, "greater", infix, ">", 2, 2, integer, strict},
      {greater_equal, "greater_equal", infix, ">=", 2, 2, integer, strict},
      {is, "is", infix, "IS", 2, 2, integer},
      {is_not, "is_not", infix, "IS NOT", 2, 2, integer},
      {is_null, "is_null", postfix, "IS NULL", 1, 1, integer},
      {is_not_null, "is_not_null", postfix, "IS NOT NULL", 1, 1, integer},
      {in_list, "in_list", special, "IN", 1, any_count, integer},
      // A BLOB matches nothing, even beside a NULL, so these two are not strict.
      {like, "like", sql_function, "LIKE", 2, 3, integer},
      {glob, "glob", sql_function, "GLOB", 2, 2, integer},
      {logical_and, "and", infix, "AND", 0, any_count, integer},
      {logical_or, "or", infix, "OR", 0, any_count, integer},
      {logical_not, "not", prefix, "NOT ", 1, 1, integer, strict},
      {truth, "truth", special, "", 1, 1, integer, strict},
      {case_when, "case", special, "", 1, any_count, an_argument},
      {coalesce, "coalesce", sql_function, "", 2, most_sql_arguments, an_argument},
      {nullif, "nullif", sql_function, "", 2, 2, first_argument},
      {min, "min", sql_function, "", 2, most_sql_arguments, an_argument, strict},
      {max, "max", sql_function, "", 2, most_sql_arguments, an_argument, strict},
      {cast_integer, "cast_integer", cast, "INTEGER", 1, 1, integer, strict},
      {cast_real, "cast_real", cast, "REAL", 1, 1, real, strict},
      {cast_numeric, "cast_numeric", cast, "NUMERIC", 1, 1, mixed, strict},
      {cast_text, "cast_text", cast, "TEXT", 1, 1, text, strict},
      {cast_blob, "cast_blob", cast, "BLOB", 1, 1, mixed, strict},
      {numeric_affinity, "numeric_affinity", special, "", 1, 1, mixed, strict},
      {text_affinity, "text_affinity", special, "", 1, 1, text_or_blob, strict},
      {to_mixed, "to_mixed", special, "", 1, 1, mixed, strict},
      {abs, "abs", sql_function, "", 1, 1, magnitude, strict},
      {sign, "sign", sql_function, "", 1, 1, integer, strict},
      {round, "round", sql_function, "", 1, 2, real, strict},
      {type_of, "typeof", sql_function, "", 1, 1, text},
      {length, "length", sql_function, "", 1, 1, integer, strict},
      {lower, "lower", sql_function, "", 1, 1, text, strict},
      {upper, "upper", sql_function, "", 1, 1, text, strict},
      {substr, "substr", sql_function, "", 2, 3, text_or_blob, strict},
      {trim, "trim", sql_function, "", 1, 2, text, strict},
      {ltrim, "ltrim", sql_function, "", 1, 2, text, strict},
      {rtrim, "rtrim", sql_function, "", 1, 2, text, strict},
      {replace, "replace", sql_function, "", 3, 3, text_or_unchanged},
      {instr, "instr", sql_function, "", 2, 2, integer, strict},
      {hex, "hex", sql_function, "", 1, 1, text},
      {unicode, "unicode", sql_function, "", 1, 1, integer, strict},
      {date, "date", sql_function, "", 0, most_sql_arguments, text, strict},
      {time, "time", sql_function, "", 0, most_sql_arguments, text, strict},
      {datetime, "datetime", sql_function, "", 0, most_sql_arguments, text, strict},
      {julianday, "julianday", sql_function, "", 0, most_sql_arguments, real, strict},
      {unixepoch, "unixepoch", sql_function, "", 0, most_sql_arguments, integer, strict},
      {strftime, "strftime", sql_function, "", 1, most_sql_arguments, text, strict},
  });
}();

static_assert(
    [] {
      for (std::size_t i = 0; i < function_table.size(); ++i) {
        if (static_cast<std::size_t>(function_table[i].function) != i) return false;
      }
      return function_table.back().function == Function::strftime;
    }(),
    "the table has a row for each function, in order");

/// A second name for a function. If `arguments` is not 0, it takes exactly so many.
struct Synonym {
  std::string_view name;
  Function function;
  std::size_t arguments;
};

const Synonym* find_synonym(std::string_view name) {
  static constexpr Synonym synonyms[] = {
      {"iif", Function::case_when, 3}, {"ifnull", Function::coalesce, 2}, {"substring", Function::substr, 0}};
  for (const Synonym& synonym : synonyms) {
    if (same_name(synonym.name, name)) return &synonym;
  }
  return nullptr;
}

}  // namespace

const FunctionTraits& traits_of(Function function) { return function_table[static_cast<std::size_t>(function)]; }

std::optional<Function> find_sql_function(std::string_view name) {
  for (const FunctionTraits& traits : function_table) {
    if (traits.notation == Notation::sql_function && same_name(traits.name, name)) return traits.function;
  }
  const Synonym* synonym = find_synonym(name);
  return synonym != nullptr ? std::optional(synonym->function) : std::nullopt;
}

std::optional<Function> find_sql_function(std::string_view name, std::size_t arguments) {
  const Synonym* synonym = find_synonym(name);
  if (synonym != nullptr && synonym->arguments != 0 && synonym->arguments != arguments) return std::nullopt;
  const std::optional<Function> function = find_sql_function(name);
  return function && accepts(*function, arguments) ? function : std::nullopt;
}

bool accepts(Function function, std::size_t arguments) {
  return arguments >= traits_of(function).fewest_arguments && arguments <= traits_of(function).most_arguments;
}

std::string_view name_of(Function function) { return traits_of(function).name; }

std::optional<Function> function_named(std::string_view name) {
  for (const FunctionTraits& traits : function_table) {
    if (traits.name == name) return traits.function;
  }
  return std::nullopt;
}

bool is_strict(Function function) { return traits_of(function).strict; }

bool uses_collation(Function function) {
  using enum Function;
  return is_comparison(function) || function == in_list || function == nullif || function == min || function == max;
}

Function mirrored(Function comparison) {
  using enum Function;
  if (comparison == less || comparison == greater) return comparison == less ? greater : less;
  if (comparison == less_equal) return greater_equal;
  return comparison == greater_equal ? less_equal : comparison;
}

}  // namespace reweave::engine
