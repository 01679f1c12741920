#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "engine/expr/function.h"

namespace reweave::engine {

/// How SQL writes a call.
enum class Notation { infix, prefix, postfix, cast, sql_function, special };

/// The type of a call's result.
enum class Result {
  integer,
  real,
  text,
  mixed,
  arithmetic,   ///< Real if any argument is, integer if all are, and otherwise mixed.
  magnitude,    ///< Integer or mixed as the argument is, and otherwise real.
  an_argument,  ///< The type that its possible results share.
  first_argument,
  text_or_blob,       ///< Text, unless the first argument is mixed.
  text_or_unchanged,  ///< Text, unless it may return a first argument that is not.
  seconds,            ///< Integer, unless a modifier may ask for fractions.
};

struct FunctionTraits {
  /// Nothing for a function that has no enumerator.
  std::optional<Function> function;
  std::string_view name;
  Notation notation;
  std::string_view symbol;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  Result result;
  bool strict = false;
  /// Whether SQLite may raise an error for some arguments.
  bool fallible = false;
  /// For a date function, the place of the time that its modifiers follow.
  std::optional<std::size_t> time_argument;
};

const FunctionTraits& traits_of(Function function);

}  // namespace reweave::engine
