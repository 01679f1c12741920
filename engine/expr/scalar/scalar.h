#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/data/datum.h"
#include "engine/expr/function.h"

// Operators, and the hot cases of functions, for one row. Every version and build of SQLite agrees on these; the linked
// one computes the rest. The kernels are quicker ways to the same results.
// A result's bytes lie in an argument, in `scratch` or in static memory.

namespace reweave::engine {

using Data = std::span<const Datum>;

/// Any function but AND, OR, CASE and coalesce, whose arguments are not all evaluated. The caller deals with a strict
/// function's NULLs. Nothing if the result is SQLite's to compute.
std::optional<Datum> apply_scalar(Function function, Data arguments, Collation collation, std::string& scratch);

// The parts of `apply_scalar`.
std::optional<Datum> apply_numeric(Function function, Data arguments);
std::optional<Datum> apply_textual(Function function, Data arguments, std::string& scratch);

/// Whether a function might read `datum` differently in a database of `encoding` than in one of UTF-8.
bool depends_on_encoding(const Datum& datum, Encoding encoding);

/// Whether `comparison` holds for two values whose `compare` gave `order`.
constexpr bool order_satisfies(Function comparison, int order) {
  using enum Function;
  if (order == 0)
    return comparison == equal || comparison == is || comparison == less_equal || comparison == greater_equal;
  if (comparison == not_equal || comparison == is_not) return true;
  return order < 0 ? comparison == less || comparison == less_equal
                   : comparison == greater || comparison == greater_equal;
}

/// As in SQLite, -0.0 keeps its sign.
constexpr double absolute_real(double value) { return value < 0 ? -value : value; }

/// Halves go away from zero.
constexpr double round_whole(double value) {
  if (absolute_real(value) > 0x1p52) return value;
  return static_cast<double>(static_cast<std::int64_t>(value + (value < 0 ? -0.5 : 0.5)));
}

/// The bytes of a text or a BLOB, or a number's text, which is put in `buffer`.
std::string_view bytes_of(const Datum& datum, std::string& buffer);

[[noreturn]] void throw_overflow();

/// SQLite's limit, in bytes.
inline constexpr std::int64_t longest_text = 1'000'000'000;

/// Throws `query` past it.
void check_text_size(std::size_t bytes);

}  // namespace reweave::engine
