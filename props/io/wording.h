#pragma once

#include <cstdint>
#include <format>
#include <string>
#include <string_view>

namespace reweave::props {

/// Such as 1,234,567.
inline std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : std::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

/// Such as "1 plan" or "10,000 schedules".
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace reweave::props
