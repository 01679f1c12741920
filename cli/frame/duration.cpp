#include "cli/frame/duration.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>

namespace reweave::cli {

Duration parse_duration(std::string_view text) {
  struct Unit {
    std::string_view name;
    double milliseconds;
  };
  static constexpr std::array units{Unit{"ms", 1},    Unit{"", 1e3},    Unit{"s", 1e3},   Unit{"m", 6e4},
                                    Unit{"min", 6e4}, Unit{"h", 3.6e6}, Unit{"d", 8.64e7}};
  constexpr double ten_years = 3.2e11;

  double total = 0;
  std::string_view rest = text;
  while (!rest.empty()) {
    double count = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), count, std::chars_format::fixed);
    const std::string_view after(end, rest.end());
    const auto* unit = std::ranges::find(units, after.substr(0, after.find_first_of("0123456789")), &Unit::name);
    if (error != std::errc() || count < 0 || unit == units.end()) break;
    total += count * unit->milliseconds;
    rest = after.substr(unit->name.size());
  }
  if (rest.empty() && total >= 1 && total <= ten_years) return Duration(std::llround(total));
  throw std::invalid_argument(std::format("'{}' is not a length of time, such as 90s, 10m or 8h", text));
}

std::string format_duration(Duration duration) {
  const auto seconds = duration.count() / 1000;
  if (seconds < 60) return std::format("{}.{}s", seconds, duration.count() % 1000 / 100);
  if (seconds < 3600) return std::format("{}m{:02}s", seconds / 60, seconds % 60);
  return std::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
}

}  // namespace reweave::cli
