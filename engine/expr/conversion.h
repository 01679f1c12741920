#pragma once

#include <cstdint>
#include <string>

#include "engine/data/value.h"

// SQLite's conversions between storage classes. Where the result is a C++ number or string, NULL gives 0 or "".
// The linked SQLite makes those between text and numbers, except for short decimals. Those that take no encoding are
// for a UTF-8 database.

namespace reweave::engine {

/// As CAST to INTEGER: truncates, saturates, and reads as much of a text as is an integer.
std::int64_t to_integer(const Datum& datum);

/// As CAST to REAL. This is also how SQLite reads a literal with a point or an exponent.
double to_real(const Datum& datum);

/// The text that a function sees in an argument.
std::string to_text(const Datum& datum, Encoding encoding = Encoding::utf8);

/// A text of the query, as the database would hold it. In UTF-16, whatever is not a character is replaced.
Value to_stored_text(std::string_view text, Encoding encoding);

/// An operand of arithmetic: text and BLOBs give the number that they start with, or 0.
Datum to_operand(const Datum& datum);

/// What sum() adds: a text that is wholly an integer gives that, and any other text or BLOB a real.
Datum to_summand(const Datum& datum, Encoding encoding = Encoding::utf8);

/// As CAST to NUMERIC.
Datum to_numeric(const Datum& datum);

/// A text that is wholly a number gives that number. All else is unchanged.
Datum with_numeric_affinity(const Datum& datum);

/// Whether WHERE would keep a row for it.
bool is_true(const Datum& datum);

}  // namespace reweave::engine
