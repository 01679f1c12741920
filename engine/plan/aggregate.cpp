#include "engine/plan/aggregate.h"

#include "engine/data/error.h"

namespace reweave::engine {
namespace {

/// The count of values; then the halves of a 128-bit sum, or a real sum and its rounding error, or both and whether
/// any value was not an integer.
std::vector<Type> sum_state_types(Type argument) {
  using enum Type;
  if (argument == integer) return {integer, integer, integer};
  if (argument == real) return {integer, real, real};
  return {integer, integer, integer, real, real, integer};
}

Type type_of_argument(std::span<const Type> argument_types, std::size_t position) {
  ensure(position < argument_types.size(), "an aggregate call has all its arguments");
  return argument_types[position];
}

}  // namespace

Type result_type(AggregateFunction function, std::span<const Type> argument_types) {
  using enum AggregateFunction;
  if (function == count_rows || function == count) return Type::integer;
  if (function == total || function == avg) return Type::real;
  if (function == group_concat) return Type::text;
  const Type argument = type_of_argument(argument_types, 0);
  return function == sum && argument == Type::text ? Type::mixed : argument;
}

std::vector<Type> state_types(AggregateFunction function, std::span<const Type> argument_types) {
  using enum AggregateFunction;
  if (function == sum || function == total || function == avg) {
    return sum_state_types(type_of_argument(argument_types, 0));
  }
  // These states have the form of the arguments: the text so far and its first separator, or the winning row.
  if (function == group_concat) return {Type::text, Type::text};
  if (function == value_at_min || function == value_at_max) {
    return {type_of_argument(argument_types, 0), type_of_argument(argument_types, 1)};
  }
  return {result_type(function, argument_types)};
}

}  // namespace reweave::engine
