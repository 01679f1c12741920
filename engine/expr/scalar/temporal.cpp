#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "engine/expr/scalar/decimal.h"
#include "engine/expr/scalar/moment.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/expr/scalar/utf8.h"

namespace reweave::engine {
namespace {

/// As printf's `%0*d`.
void append_padded(std::string& out, std::int64_t number, std::ptrdiff_t width) {
  char digits[20];
  char* end = std::to_chars(std::begin(digits), std::end(digits), std::abs(number)).ptr;
  if (number < 0) out += '-';
  for (std::ptrdiff_t size = end - digits + (number < 0 ? 1 : 0); size < width; ++size) out += '0';
  out.append(digits, end);
}

double julian_day(const Moment& moment) { return static_cast<double>(moment.julian_ms()) / ms_per_day; }

std::int64_t unix_seconds(const Moment& moment) { return moment.julian_ms() / 1000 - unix_epoch_ms / 1000; }

/// From 0.
std::int64_t day_of_year(const Moment& moment) {
  return (moment.julian_ms() - julian_ms_of({moment.date().year, 1, 1}, moment.time()) + ms_per_day / 2) / ms_per_day;
}

/// Returns whether strftime knows the field.
bool append_field(std::string& out, char field, const Moment& moment) {
  const auto number = [&](std::int64_t value, std::ptrdiff_t width) {
    append_padded(out, value, width);
    return true;
  };
  switch (field) {
    case 'Y':
      return number(moment.date().year, 4);
    case 'm':
      return number(moment.date().month, 2);
    case 'd':
      return number(moment.date().day, 2);
    case 'H':
      return number(moment.time().hour, 2);
    case 'M':
      return number(moment.time().minute, 2);
    case 'S':
      return number(static_cast<int>(moment.time().second), 2);
    case 's':
      return number(unix_seconds(moment), 1);
    case 'j':
      return number(day_of_year(moment) + 1, 3);
    case 'w':
      return number(moment.weekday(), 1);
    case 'W':
      return number((day_of_year(moment) + 7 - (moment.weekday() + 6) % 7) / 7, 2);
    case 'f': {
      const std::string seconds = format_fixed(std::min(moment.time().second, 59.999), 3);
      out.append(seconds.find('.') == 1 ? "0" : "").append(seconds);
      return true;
    }
    case 'J':
      out += format_significant(julian_day(moment), 16);
      return true;
    case '%':
      out += '%';
      return true;
    default:
      return false;
  }
}

/// Appends to `out`, and returns all of that.
Datum format_moment(std::string_view format, const Moment& moment, std::string& out) {
  for (std::size_t i = 0; i < format.size(); ++i) {
    if (format[i] != '%') {
      out += format[i];
    } else if (++i == format.size() || !append_field(out, format[i], moment)) {
      return {};
    }
  }
  return Datum::of_text(out);
}

}  // namespace

Datum apply_temporal(Function function, Data arguments, std::string& scratch) {
  const std::optional<Moment> moment = Moment::parse(arguments.subspan(function == Function::strftime ? 1 : 0));
  if (!moment) return {};
  scratch.clear();
  switch (function) {
    case Function::julianday:
      return Datum::of_real(julian_day(*moment));
    case Function::unixepoch:
      return Datum::of_integer(unix_seconds(*moment));
    case Function::time:
      return format_moment("%H:%M:%S", *moment, scratch);
    case Function::strftime: {
      std::string buffer;
      return format_moment(before_nul(bytes_of(arguments[0], buffer)), *moment, scratch);
    }
    default:
      // Unlike %Y, these give a negative year four digits besides its sign.
      append_padded(scratch, moment->date().year, moment->date().year < 0 ? 5 : 4);
      return format_moment(function == Function::date ? "-%m-%d" : "-%m-%d %H:%M:%S", *moment, scratch);
  }
}

}  // namespace reweave::engine
