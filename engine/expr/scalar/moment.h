#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/data/datum.h"

namespace reweave::engine {

inline constexpr std::int64_t ms_per_day = 86'400'000;
/// The start of 1970, in milliseconds since the start of Julian day 0.
inline constexpr std::int64_t unix_epoch_ms = 210'866'760'000'000;

struct CivilDate {
  int year = 2000;
  int month = 1;
  int day = 1;
};

struct TimeOfDay {
  int hour = 0;
  int minute = 0;
  double second = 0;
};

/// In Julian milliseconds. The day may run past the end of its month.
std::int64_t julian_ms_of(const CivilDate& date, const TimeOfDay& time);

/// An argument of SQLite's date functions. As there, fields stay as written, even February 31, until a modifier moves
/// it. What needs the clock or the time zone ('now', 'localtime' and 'utc') throws `unsupported`.
class Moment {
 public:
  /// A time value followed by its modifiers, none of them NULL. Nothing if any is malformed or out of range.
  static std::optional<Moment> parse(std::span<const Datum> arguments);

  std::int64_t julian_ms() const { return julian_ms_; }
  CivilDate date() const;
  TimeOfDay time() const;

  /// From 0 for Sunday.
  int weekday() const { return static_cast<int>((julian_ms_ + ms_per_day * 3 / 2) / ms_per_day % 7); }

 private:
  // Each returns whether the result is valid.
  bool read(const Datum& value);
  bool modify(std::string_view modifier);
  bool start_of(std::string_view unit);
  bool advance_to_weekday(std::string_view number);
  bool add(std::string_view amount);
  bool add_units(double count, std::string_view unit);

  bool set(const CivilDate& date, const TimeOfDay& time);
  bool set(std::int64_t julian_ms);
  bool is_in_range() const;
  bool has_date() const { return written_date_ || is_in_range(); }

  std::int64_t julian_ms_ = 0;
  std::optional<CivilDate> written_date_;
  std::optional<TimeOfDay> written_time_;
  /// A time that came with no date. A first modifier that aligns to the calendar ignores its zone.
  std::optional<TimeOfDay> bare_time_;
};

}  // namespace reweave::engine
