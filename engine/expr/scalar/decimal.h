#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/data/datum.h"

// Short decimals, such as prices. Versions of SQLite differ in the last digit when they read, write or round a number,
// but not on one with few digits and at most three after the point. For any other, these give nothing.

namespace reweave::engine {

constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// The number that a text starts with. It is the integer 0 if there is none.
struct LeadingNumber {
  /// A real if it has a point.
  Datum value;
  bool is_whole_text = false;
};

std::optional<LeadingNumber> read_short_decimal(std::string_view text);

std::optional<std::string> write_short_decimal(double value);

/// It also gives nothing for a value near a tie.
std::optional<double> round_to_short_decimal(double value, std::int64_t places);

}  // namespace reweave::engine
