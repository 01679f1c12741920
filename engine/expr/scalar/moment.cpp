#include "engine/expr/scalar/moment.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/expr/conversion.h"
#include "engine/expr/scalar/decimal.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/expr/scalar/utf8.h"

namespace reweave::engine {
namespace {

/// The end of the year 9999.
constexpr std::int64_t last_julian_ms = 464'269'060'799'999;
constexpr std::int64_t ms_per_minute = 60'000;

[[noreturn]] void refuse_clock(std::string_view word) {
  throw Error(ErrorKind::unsupported,
              std::format("'{}' in a date function is not supported: a result may not depend on the clock or the time "
                          "zone, so write the date out",
                          word));
}

/// Rounds as SQLite does, which differs from `llround` just below a half. `ms` is not negative.
std::int64_t whole_ms(double ms) { return static_cast<std::int64_t>(std::floor(ms + 0.5)); }

std::int64_t ms_of(const TimeOfDay& time) {
  return (time.hour * 60 + time.minute) * ms_per_minute + whole_ms(time.second * 1000);
}

bool is_julian_day(double number) { return number >= 0 && number < 5'373'484.5; }

struct ZonedTime {
  TimeOfDay time;
  int zone_minutes = 0;
};

/// Reads the parts of an ISO 8601 text from left to right.
class IsoReader {
 public:
  explicit IsoReader(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }

  /// `YYYY-MM-DD`, and whatever separates it from a time.
  std::optional<CivilDate> date() {
    CivilDate date;
    const bool negative = take('-');
    if (!field(4, 0, 9999, date.year) || !take('-') || !field(2, 1, 12, date.month) || !take('-') ||
        !field(2, 1, 31, date.day)) {
      return std::nullopt;
    }
    if (negative) date.year = -date.year;
    do {
      skip_spaces();
    } while (take('T'));
    return date;
  }

  /// `HH:MM[:SS[.FFF]]` and perhaps a zone, which must end the text.
  std::optional<ZonedTime> time() {
    ZonedTime zoned;
    if (!field(2, 0, 24, zoned.time.hour) || !take(':') || !field(2, 0, 59, zoned.time.minute)) return std::nullopt;
    if (take(':')) {
      int whole = 0;
      if (!field(2, 0, 59, whole)) return std::nullopt;
      zoned.time.second = whole + fraction();
    }
    skip_spaces();
    if (const int sign = take('-') ? -1 : (take('+') ? 1 : 0)) {
      int hours = 0;
      int minutes = 0;
      if (!field(2, 0, 14, hours) || !take(':') || !field(2, 0, 59, minutes)) return std::nullopt;
      zoned.zone_minutes = sign * (hours * 60 + minutes);
    } else if (!take('Z')) {
      take('z');
    }
    skip_spaces();
    return at_end() ? std::optional(zoned) : std::nullopt;
  }

 private:
  bool take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip_spaces() {
    while (!at_end() && is_ascii_space(rest_[0])) rest_.remove_prefix(1);
  }

  bool field(std::size_t digits, int least, int most, int& value) {
    if (rest_.size() < digits) return false;
    value = 0;
    for (const char digit : rest_.substr(0, digits)) {
      if (!is_ascii_digit(digit)) return false;
      value = value * 10 + (digit - '0');
    }
    rest_.remove_prefix(digits);
    return value >= least && value <= most;
  }

  double fraction() {
    constexpr double finest = 1e300;
    if (rest_.size() < 2 || !is_ascii_digit(rest_[1]) || !take('.')) return 0;
    double digits = 0;
    double scale = 1;
    for (; !at_end() && is_ascii_digit(rest_[0]); rest_.remove_prefix(1)) {
      if (scale > finest) continue;
      digits = digits * 10 + (rest_[0] - '0');
      scale *= 10;
    }
    return digits / scale;
  }

  std::string_view rest_;
};

std::optional<double> whole_number(std::string_view text) {
  const ScannedNumber number = scan_number(text);
  return number.is_whole_text ? std::optional(number.real) : std::nullopt;
}

std::optional<double> number_in(const Datum& value) {
  return value.is_number() ? to_real(value) : whole_number(before_nul(value.bytes()));
}

}  // namespace

// This and `date` use the calendar formulas of Meeus, "Astronomical Algorithms", chapter 7, as SQLite does.
std::int64_t julian_ms_of(const CivilDate& date, const TimeOfDay& time) {
  const int year = date.month <= 2 ? date.year - 1 : date.year;
  const int month = date.month <= 2 ? date.month + 12 : date.month;
  const int century = year / 100;
  const std::int64_t day =
      36525 * (year + 4716) / 100 + 306001 * (month + 1) / 10000 + date.day + 2 - century + century / 4 - 1524;
  return day * ms_per_day - ms_per_day / 2 + ms_of(time);
}

CivilDate Moment::date() const {
  if (written_date_) return *written_date_;
  const auto julian_day = static_cast<int>((julian_ms_ + ms_per_day / 2) / ms_per_day);
  const auto centuries = static_cast<int>((julian_day - 1867216.25) / 36524.25);
  const int days = julian_day + 1 + centuries - centuries / 4 + 1524;
  const auto years = static_cast<int>((days - 122.1) / 365.25);
  const int day_in_year = days - 36525 * years / 100;
  const auto months = static_cast<int>(day_in_year / 30.6001);
  const int month = months < 14 ? months - 1 : months - 13;
  return {month > 2 ? years - 4716 : years - 4715, month, day_in_year - static_cast<int>(30.6001 * months)};
}

TimeOfDay Moment::time() const {
  if (written_time_) return *written_time_;
  const double seconds = static_cast<double>((julian_ms_ + ms_per_day / 2) % ms_per_day) / 1000;
  const auto whole = static_cast<int>(seconds);
  return {whole / 3600, whole / 60 % 60, (seconds - whole) + whole % 60};
}

std::optional<Moment> Moment::parse(std::span<const Datum> arguments) {
  if (arguments.empty()) refuse_clock("now");
  Moment moment;
  // Only the first modifier may say what a bare number counts.
  std::optional<double> number = arguments.size() > 1 ? number_in(arguments[0]) : std::nullopt;
  bool is_valid = moment.read(arguments[0]);
  if (!is_valid && !number) return std::nullopt;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    std::string buffer;
    const std::string modifier = collation_key(before_nul(bytes_of(arguments[i], buffer)), Collation::nocase);
    if (i == 1 && number && (modifier == "unixepoch" || (modifier == "auto" && !is_valid))) {
      const double ms = *number * 1000 + static_cast<double>(unix_epoch_ms);
      const bool fits = modifier == "auto" ? ms >= 0 && *number <= 253'402'300'799 : ms >= 0 && ms < last_julian_ms + 1;
      is_valid = fits && moment.set(whole_ms(ms));
    } else if (i > 1 || !(modifier == "auto" || (modifier == "julianday" && number))) {
      is_valid = is_valid && moment.modify(modifier);
    }
    if (!is_valid) return std::nullopt;
  }
  return moment.is_in_range() ? std::optional(moment) : std::nullopt;
}

bool Moment::read(const Datum& value) {
  if (value.has_bytes()) {
    const std::string_view text = before_nul(value.bytes());
    IsoReader reader(text);
    const std::optional<CivilDate> date = reader.date();
    if (date && reader.at_end()) return set(*date, {});
    if (const std::optional<ZonedTime> zoned = (date ? reader : IsoReader(text)).time()) {
      if (!set(date.value_or(CivilDate{}), zoned->time)) return false;
      if (zoned->zone_minutes != 0) set(julian_ms_ - zoned->zone_minutes * ms_per_minute);
      if (!date) {
        written_date_.reset();
        bare_time_ = zoned->time;
      }
      return true;
    }
    if (same_name(text, "now")) refuse_clock("now");
  }
  const std::optional<double> day = number_in(value);
  return day && is_julian_day(*day) && set(whole_ms(*day * ms_per_day));
}

bool Moment::modify(std::string_view modifier) {
  constexpr std::string_view start_prefix = "start of ";
  constexpr std::string_view weekday_prefix = "weekday ";
  if (modifier == "localtime" || modifier == "utc") refuse_clock(modifier);
  if (bare_time_ && (modifier.starts_with(start_prefix) || modifier.starts_with(weekday_prefix))) set({}, *bare_time_);
  bare_time_.reset();
  if (modifier.starts_with(start_prefix)) return start_of(modifier.substr(start_prefix.size()));
  if (modifier.starts_with(weekday_prefix)) return advance_to_weekday(modifier.substr(weekday_prefix.size()));
  return (modifier.starts_with('+') || modifier.starts_with('-') ||
          (!modifier.empty() && is_ascii_digit(modifier[0]))) &&
         add(modifier);
}

bool Moment::start_of(std::string_view unit) {
  if (!has_date()) return false;
  const CivilDate today = date();
  if (unit == "year") return set({today.year, 1, 1}, {});
  if (unit == "month") return set({today.year, today.month, 1}, {});
  return unit == "day" && set(today, {});
}

bool Moment::advance_to_weekday(std::string_view number) {
  const std::optional<double> wanted = whole_number(number);
  if (!wanted || *wanted < 0 || *wanted >= 7 || std::trunc(*wanted) != *wanted) return false;
  return has_date() && set(date(), time()) &&
         set(julian_ms_ + (static_cast<int>(*wanted) - weekday() + 7) % 7 * ms_per_day);
}

bool Moment::add(std::string_view amount) {
  const auto* const end =
      std::find_if(amount.begin(), amount.end(), [](char byte) { return byte == ':' || is_ascii_space(byte); });
  const std::optional<double> count = whole_number({amount.begin(), end});
  if (!count) return false;
  if (end == amount.end() || *end != ':') {
    return add_units(*count, {std::find_if_not(end, amount.end(), is_ascii_space), amount.end()});
  }
  const std::optional<ZonedTime> zoned = IsoReader(amount.substr(is_ascii_digit(amount[0]) ? 0 : 1)).time();
  if (!zoned) return false;
  const std::int64_t ms = (ms_of(zoned->time) - zoned->zone_minutes * ms_per_minute + ms_per_day) % ms_per_day;
  return set(julian_ms_ + (amount[0] == '-' ? -ms : ms));
}

bool Moment::add_units(double count, std::string_view unit) {
  struct Unit {
    std::string_view name;
    double most;
    double seconds;
    int months;
  };
  // What is left of a month counts as 30 days, and of a year as 365.
  constexpr Unit units[] = {{"second", 4.6427e14, 1, 0}, {"minute", 7.7379e12, 60, 0},  {"hour", 1.2897e11, 3600, 0},
                            {"day", 5373485, 86400, 0},  {"month", 176546, 2592000, 1}, {"year", 14713, 31536000, 12}};
  if (unit.ends_with('s')) unit.remove_suffix(1);
  const auto* found = std::find_if(std::begin(units), std::end(units), [&](const Unit& u) { return u.name == unit; });
  if (found == std::end(units) || std::abs(count) >= found->most) return false;
  const double half = count < 0 ? -0.5 : 0.5;
  if (found->months != 0) {
    if (!has_date()) return false;
    CivilDate later = date();
    const int months = later.month - 1 + static_cast<int>(count) * found->months;
    later.month = (months % 12 + 12) % 12 + 1;
    later.year += (months - (later.month - 1)) / 12;
    if (!set(later, time())) return false;
    count -= std::trunc(count);
  }
  return set(julian_ms_ + static_cast<std::int64_t>(count * 1000 * found->seconds + half));
}

bool Moment::set(const CivilDate& date, const TimeOfDay& time) {
  if (date.year < -4713 || date.year > 9999) return false;
  julian_ms_ = julian_ms_of(date, time);
  written_date_ = date;
  written_time_ = time;
  return true;
}

bool Moment::set(std::int64_t julian_ms) {
  julian_ms_ = julian_ms;
  written_date_.reset();
  written_time_.reset();
  return std::abs(julian_ms) < INT64_MAX / 2;
}

bool Moment::is_in_range() const { return julian_ms_ >= 0 && julian_ms_ <= last_julian_ms; }

}  // namespace reweave::engine
