#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace reweave::engine {

/// SQLite's operators and scalar functions. None applies an affinity: the binder asks for that with `apply_affinity`.
/// Where SQL has a function of the same meaning, the arguments are in its order.
/// Evaluation goes by the groups below. The functions that SQLite alone computes follow these, and need no name here:
/// each is one row of the table in function.cpp.
enum class Function : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  bit_and,
  bit_or,
  bit_not,
  shift_left,
  shift_right,
  concat,

  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  is,
  is_not,
  is_null,
  is_not_null,
  in_list,  ///< The value, then any number of candidates.
  like,     ///< The pattern, the text and perhaps an escape character.
  glob,     ///< The pattern and the text.

  logical_and,  ///< Any number of arguments.
  logical_or,   ///< Any number of arguments.
  logical_not,
  truth,      ///< 1, 0 or NULL, as WHERE would take its argument.
  case_when,  ///< Pairs of a condition and a result, then perhaps the ELSE. With three arguments, iif().
  coalesce,
  nullif,
  min,
  max,

  cast_integer,
  cast_real,
  cast_numeric,
  cast_text,
  cast_blob,
  numeric_affinity,
  text_affinity,
  to_mixed,

  abs,
  round,

  type_of,

  length,
  lower,
  upper,
  substr,
  trim,
  instr,

  date,
  strftime,
};

/// The scalar function that SQL calls `name`, in any letter case. `accepts` checks the count of arguments.
std::optional<Function> find_sql_function(std::string_view name);

/// The same, if it takes so many arguments. One-argument min and max are aggregates, and are not found.
std::optional<Function> find_sql_function(std::string_view name, std::size_t arguments);

bool accepts(Function function, std::size_t arguments);

/// A name that never changes, for saved plans.
std::string_view name_of(Function function);
std::optional<Function> function_named(std::string_view name);

/// Whether the result is NULL whenever an argument is.
bool is_strict(Function function);

/// Whether the result depends on the call's collation.
bool uses_collation(Function function);

/// Whether it may take text for a number or for bytes, or a BLOB for text, rather than only compare or choose values.
bool reads_bytes(Function function);

/// From `equal` to `is_not`.
constexpr bool is_comparison(Function function) { return function >= Function::equal && function <= Function::is_not; }

/// The comparison that gives the same result with its arguments swapped.
Function mirrored(Function comparison);

}  // namespace reweave::engine
