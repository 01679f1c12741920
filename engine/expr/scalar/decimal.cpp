#include "engine/expr/scalar/decimal.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <utility>

namespace reweave::engine {
namespace {

long double power_of_ten(std::int64_t exponent) {
  long double power = 1;
  for (long double square = 10; exponent != 0; exponent /= 2, square *= square) {
    if (exponent % 2 != 0) power *= square;
  }
  return power;
}

/// `significand` times ten to the `exponent`.
double compose_real(std::int64_t significand, std::int64_t exponent) {
  constexpr std::int64_t largest_exponent = std::numeric_limits<double>::max_exponent10;
  constexpr std::int64_t hopeless_exponent = 342;
  if (significand == 0) return 0;
  for (; exponent > 0 && significand < INT64_MAX / 10; --exponent) significand *= 10;
  for (; exponent < 0 && significand % 10 == 0; ++exponent) significand /= 10;
  const std::int64_t distance = std::abs(exponent);
  if (distance >= hopeless_exponent) return exponent < 0 ? 0 : std::numeric_limits<double>::infinity();
  const bool in_two_steps = distance >= largest_exponent;
  const long double scale = power_of_ten(in_two_steps ? distance - largest_exponent : distance);
  const double last_step = in_two_steps ? 1e308 : 1;
  if (exponent < 0) return static_cast<double>(significand / scale) / last_step;
  return static_cast<double>(significand * scale) * last_step;
}

class NumberScanner {
 public:
  explicit NumberScanner(std::string_view text) : rest_(text) {}

  ScannedNumber scan() {
    take_while(is_ascii_space);
    const bool negative = take_sign();
    const std::string_view whole = take_while(is_ascii_digit);
    const bool has_point = take('.');
    const std::string_view fraction = take_while(is_ascii_digit);
    if (whole.empty() && fraction.empty()) return {.real = negative ? -0.0 : 0.0};
    const bool has_exponent = take_exponent();
    take_while(is_ascii_space);

    for (const char digit : whole) exponent_ += absorb(digit) ? 0 : 1;
    for (const char digit : fraction) exponent_ -= absorb(digit) ? 1 : 0;
    const double magnitude = compose_real(significand_, exponent_);
    ScannedNumber number{.real = negative ? -magnitude : magnitude, .is_whole_text = rest_.empty()};
    number.is_integer = read_integer(whole, negative, number.integer) && !has_point && !has_exponent;
    return number;
  }

 private:
  /// Returns whether it fitted.
  static bool read_integer(std::string_view digits, bool negative, std::int64_t& value) {
    for (const char digit : digits) {
      if (__builtin_mul_overflow(value, 10, &value) ||
          __builtin_add_overflow(value, negative ? '0' - digit : digit - '0', &value)) {
        value = negative ? INT64_MIN : INT64_MAX;
        return false;
      }
    }
    return true;
  }

  /// Adds a digit to the significand, if it has room.
  bool absorb(char digit) {
    if (significand_ >= (INT64_MAX - 9) / 10) return false;
    significand_ = significand_ * 10 + (digit - '0');
    return true;
  }

  bool take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Returns whether it was a minus.
  bool take_sign() { return !take('+') && take('-'); }

  std::string_view take_while(bool (*belongs)(char)) {
    const std::string_view taken(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take_exponent() {
    constexpr std::int64_t cap = 10'000;
    const std::string_view before = rest_;
    if (!take('e') && !take('E')) return false;
    const bool negative = take_sign();
    const std::string_view digits = take_while(is_ascii_digit);
    for (const char digit : digits) exponent_ = exponent_ < cap ? exponent_ * 10 + (digit - '0') : cap;
    if (negative) exponent_ = -exponent_;
    if (digits.empty()) rest_ = before;
    return !digits.empty();
  }

  std::string_view rest_;
  std::int64_t significand_ = 0;
  std::int64_t exponent_ = 0;
};

/// Half of the last place kept, when `decimals` follow the point.
double half_unit(int decimals) {
  constexpr double halves[] = {5e-1, 5e-2, 5e-3, 5e-4, 5e-5, 5e-6, 5e-7, 5e-8, 5e-9, 5e-10};
  double half = halves[decimals % 10];
  for (int tens = decimals / 10; tens > 0; --tens) half *= 1e-10;
  return half;
}

/// A finite magnitude as a mantissa from 1 up to 10, and an exponent.
struct Scientific {
  explicit Scientific(long double magnitude) : mantissa(magnitude) {
    if (magnitude == 0) return;
    long double scale = 1;
    for (const auto& [factor, places] : {std::pair{1e100, 100}, {1e10, 10}, {10.0, 1}}) {
      for (; magnitude >= factor * scale; exponent += places) scale *= factor;
    }
    mantissa /= scale;
    for (; mantissa < 1e-8; exponent -= 8) mantissa *= 1e8;
    for (; mantissa < 1; --exponent) mantissa *= 10;
  }

  /// The first `count` digits, of which those past the sixteenth are 0.
  std::string digits(int count) const {
    constexpr int meaningful = 16;
    std::string text(static_cast<std::size_t>(std::max(count, 0)), '0');
    long double rest = mantissa;
    for (int i = 0; i < std::min(count, meaningful); ++i) {
      const int digit = static_cast<int>(rest);
      text[i] = static_cast<char>('0' + digit);
      rest = (rest - digit) * 10;
    }
    return text;
  }

  /// Written out with `decimals` digits after the point.
  std::string positional(int decimals) const {
    std::string text = digits(exponent + 1 + decimals);
    const auto places = static_cast<std::size_t>(decimals);
    if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
    return text.insert(text.size() - places, ".");
  }

  long double mantissa;
  int exponent = 0;
};

std::string format_general(double value, int significant_digits, std::string_view empty_fraction) {
  const std::string sign = value < 0 ? "-" : "";
  if (std::isinf(value)) return sign + "Inf";
  Scientific number(std::abs(value));
  number.mantissa += half_unit(significant_digits - 1);
  if (number.mantissa >= 10) {
    number.mantissa *= 0.1;
    ++number.exponent;
  }
  std::string suffix;
  if (number.exponent < -4 || number.exponent >= significant_digits) {
    suffix = std::format("e{:+03}", std::exchange(number.exponent, 0));
  }
  std::string text = number.positional(significant_digits - 1 - number.exponent);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.replace(text.size() - 1, 1, empty_fraction);
  return sign + text + suffix;
}

}  // namespace

ScannedNumber scan_number(std::string_view text) { return NumberScanner(text).scan(); }

std::string format_real(double value) { return format_general(value, 15, ".0"); }

std::string format_significant(double value, int significant_digits) {
  return format_general(value, significant_digits, "");
}

std::string format_fixed(double value, int decimals) {
  const long double magnitude = std::abs(value);
  double half = half_unit(decimals);
  // A value such as 2.675 lies just below the tie that it was written as, and is nudged over it.
  if (value != 0 && decimals + std::ilogb(value) / 3 < 15) half = static_cast<double>(half + magnitude * 3e-16);
  return (value < 0 ? "-" : "") + Scientific(magnitude + half).positional(decimals);
}

}  // namespace reweave::engine
