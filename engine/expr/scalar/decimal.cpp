#include "engine/expr/scalar/decimal.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "engine/data/collation.h"

namespace reweave::engine {
namespace {

/// By the places after the point.
constexpr std::array scales{1.0, 10.0, 100.0, 1000.0};

bool is_short(double value) { return std::abs(value) < 1e9; }

bool is_letter(char byte) { return fold_case(byte) >= 'a' && fold_case(byte) <= 'z'; }

/// Whether a number that this follows can neither go on nor be the whole text.
bool ends_a_number(char byte) { return byte > ' ' && byte <= '~' && byte != '.' && fold_case(byte) != 'e'; }

/// Moves the digits at the start of `text` to the end of `number`, and returns their count.
std::size_t take_digits(std::string_view& text, std::uint64_t& number) {
  std::size_t count = 0;
  for (; count < text.size() && is_ascii_digit(text[count]); ++count) number = number * 10 + (text[count] - '0');
  text.remove_prefix(count);
  return count;
}

}  // namespace

std::optional<LeadingNumber> read_short_decimal(std::string_view text) {
  if (text.empty() || is_letter(text[0])) return LeadingNumber{Datum::of_integer(0)};
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  std::uint64_t digits = 0;
  const std::size_t whole = take_digits(text, digits);
  const bool has_point = text.starts_with('.');
  if (has_point) text.remove_prefix(1);
  const std::size_t places = take_digits(text, digits);

  if (whole == 0 || whole + places > std::numeric_limits<double>::digits10 || places >= scales.size() ||
      (has_point && places == 0) || (negative && digits == 0) || (!text.empty() && !ends_a_number(text[0]))) {
    return std::nullopt;
  }
  const std::int64_t scaled = static_cast<std::int64_t>(digits) * (negative ? -1 : 1);
  return LeadingNumber{
      has_point ? Datum::of_real(static_cast<double>(scaled) / scales[places]) : Datum::of_integer(scaled),
      text.empty()};
}

std::optional<std::string> write_short_decimal(double value) {
  if (round_to_short_decimal(value, scales.size() - 1) != value) return std::nullopt;
  std::array<char, 16> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::fixed).ptr;
  std::string text(buffer.data(), end);
  if (!text.contains('.')) text += ".0";
  return text;
}

std::optional<double> round_to_short_decimal(double value, std::int64_t places) {
  if (!is_short(value) || places < 0 || places >= std::ssize(scales)) return std::nullopt;
  const double scale = scales[static_cast<std::size_t>(places)];
  const double nearest = std::rint(value * scale);
  const bool is_negative_zero = nearest == 0 && std::signbit(value);
  if (is_negative_zero || std::abs(value * scale - nearest) > 0.49) return std::nullopt;
  return nearest / scale;
}

}  // namespace reweave::engine
