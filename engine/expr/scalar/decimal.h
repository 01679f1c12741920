#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Between numbers and their decimal text. SQLite 3.40 computes in `long double` and does not always round correctly,
// so the standard library would differ from it now and then in the last digit. These round where it does.

namespace reweave::engine {

constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_ascii_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// The number that a text starts with, after any spaces. It is 0 if there is none.
struct ScannedNumber {
  double real = 0;
  /// The digits before any point or exponent, saturated.
  std::int64_t integer = 0;
  /// It has no point or exponent, and fits 64 bits.
  bool is_integer = true;
  /// There is a number, and only spaces follow it.
  bool is_whole_text = false;
};

ScannedNumber scan_number(std::string_view text);

/// As SQLite shows a REAL: 15 significant digits, and always a point.
std::string format_real(double value);

/// As printf's `%.Ng`.
std::string format_significant(double value, int significant_digits);

/// As printf's `%.Nf`, for a finite value.
std::string format_fixed(double value, int decimals);

}  // namespace reweave::engine
