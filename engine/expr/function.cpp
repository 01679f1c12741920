#include "engine/expr/function.h"

#include <algorithm>
#include <array>

#include "engine/data/collation.h"
#include "engine/expr/traits.h"

namespace reweave::engine {
namespace {

constexpr std::size_t any_count = SIZE_MAX;
constexpr std::size_t most_sql_arguments = 127;

/// A deterministic scalar function that the linked SQLite computes. `result` must hold for every version.
constexpr FunctionTraits from_sqlite(std::string_view name, std::size_t fewest_arguments, std::size_t most_arguments,
                                     Result result, bool strict = false, bool fallible = false) {
  return {std::nullopt, name, Notation::sql_function, "", fewest_arguments, most_arguments, result, strict, fallible};
}

constexpr FunctionTraits date_function(std::string_view name, Result result, std::size_t time_argument = 0,
                                       std::optional<Function> function = {}) {
  FunctionTraits traits = from_sqlite(name, time_argument, most_sql_arguments, result, true);
  traits.function = function;
  traits.time_argument = time_argument;
  return traits;
}

constexpr auto function_table = [] {
  using enum Function;
  using enum Notation;
  using enum Result;
  constexpr bool strict = true;
  constexpr bool fallible = true;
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
      // In some builds of SQLite a BLOB matches nothing, even beside a NULL, so these two are not strict.
      {like, "like", sql_function, "LIKE", 2, 3, integer, !strict, fallible},
      {glob, "glob", sql_function, "GLOB", 2, 2, integer, !strict, fallible},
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
      {round, "round", sql_function, "", 1, 2, real, strict},
      {type_of, "typeof", sql_function, "", 1, 1, text},
      {length, "length", sql_function, "", 1, 1, integer, strict},
      {lower, "lower", sql_function, "", 1, 1, text, strict},
      {upper, "upper", sql_function, "", 1, 1, text, strict},
      {substr, "substr", sql_function, "", 2, 3, text_or_blob, strict},
      {trim, "trim", sql_function, "", 1, 2, text, strict},
      {instr, "instr", sql_function, "", 2, 2, integer, strict},
      date_function("date", text, 0, date),
      date_function("strftime", text, 1, strftime),
      date_function("time", text),
      date_function("datetime", text),
      date_function("julianday", real),
      date_function("unixepoch", seconds),
      from_sqlite("hex", 1, 1, text),
      from_sqlite("ltrim", 1, 2, text, strict),
      from_sqlite("replace", 3, 3, text_or_unchanged),
      from_sqlite("rtrim", 1, 2, text, strict),
      from_sqlite("sign", 1, 1, integer, strict),
      from_sqlite("unicode", 1, 1, integer, strict),
      from_sqlite("char", 0, most_sql_arguments, text),
      from_sqlite("format", 0, most_sql_arguments, text, !strict, fallible),
      from_sqlite("printf", 0, most_sql_arguments, text, !strict, fallible),
      from_sqlite("quote", 1, 1, text),
      from_sqlite("acos", 1, 1, real, strict),
      from_sqlite("acosh", 1, 1, real, strict),
      from_sqlite("asin", 1, 1, real, strict),
      from_sqlite("asinh", 1, 1, real, strict),
      from_sqlite("atan", 1, 1, real, strict),
      from_sqlite("atanh", 1, 1, real, strict),
      from_sqlite("cos", 1, 1, real, strict),
      from_sqlite("cosh", 1, 1, real, strict),
      from_sqlite("degrees", 1, 1, real, strict),
      from_sqlite("exp", 1, 1, real, strict),
      from_sqlite("ln", 1, 1, real, strict),
      from_sqlite("log10", 1, 1, real, strict),
      from_sqlite("log2", 1, 1, real, strict),
      from_sqlite("radians", 1, 1, real, strict),
      from_sqlite("sin", 1, 1, real, strict),
      from_sqlite("sinh", 1, 1, real, strict),
      from_sqlite("sqrt", 1, 1, real, strict),
      from_sqlite("tan", 1, 1, real, strict),
      from_sqlite("tanh", 1, 1, real, strict),
      from_sqlite("atan2", 2, 2, real, strict),
      from_sqlite("mod", 2, 2, real, strict),
      from_sqlite("pow", 2, 2, real, strict),
      from_sqlite("power", 2, 2, real, strict),
      from_sqlite("ceil", 1, 1, mixed, strict),
      from_sqlite("ceiling", 1, 1, mixed, strict),
      from_sqlite("floor", 1, 1, mixed, strict),
      from_sqlite("trunc", 1, 1, mixed, strict),
      from_sqlite("log", 1, 2, real),
      from_sqlite("pi", 0, 0, real),
      // Those that build JSON are left out: they tell JSON from text by a mark that a value here does not carry.
      from_sqlite("json_array_length", 1, 2, integer, !strict, fallible),
      from_sqlite("json_extract", 2, most_sql_arguments, mixed, !strict, fallible),
      from_sqlite("json_type", 1, 2, text, !strict, fallible),
      from_sqlite("json_valid", 1, 1, integer),
  });
}();

static_assert(
    [] {
      for (std::size_t i = 0; i <= static_cast<std::size_t>(Function::strftime); ++i) {
        if (function_table[i].function != static_cast<Function>(i)) return false;
      }
      return function_table.size() <= UINT8_MAX;
    }(),
    "the table starts with a row for each enumerator, in order");

template <typename Test>
std::optional<Function> find_function(Test test) {
  const auto found = std::ranges::find_if(function_table, test);
  if (found == function_table.end()) return std::nullopt;
  return static_cast<Function>(found - function_table.begin());
}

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
  if (const Synonym* synonym = find_synonym(name)) return synonym->function;
  return find_function([&](const FunctionTraits& traits) {
    return traits.notation == Notation::sql_function && same_name(traits.name, name);
  });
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
  return find_function([&](const FunctionTraits& traits) { return traits.name == name; });
}

bool is_strict(Function function) { return traits_of(function).strict; }

bool uses_collation(Function function) {
  using enum Function;
  return is_comparison(function) || function == in_list || function == nullif || function == min || function == max;
}

bool reads_bytes(Function function) {
  using enum Function;
  constexpr Function blind[] = {is_null,  is_not_null,   logical_and, logical_or, case_when,
                                coalesce, text_affinity, to_mixed,    type_of};
  return !uses_collation(function) && !std::ranges::contains(blind, function);
}

Function mirrored(Function comparison) {
  using enum Function;
  if (comparison == less || comparison == greater) return comparison == less ? greater : less;
  if (comparison == less_equal) return greater_equal;
  return comparison == greater_equal ? less_equal : comparison;
}

}  // namespace reweave::engine
