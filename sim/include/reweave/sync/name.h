#pragma once

#include <cstdint>
#include <string>

namespace reweave::sync {

/// What reports call a thread or an object, such as `Name{"branch {} worker {}", 2, 1}`.
/// It is rendered only for a report, so the pattern must outlive every report: use a literal.
struct Name {
  constexpr Name() = default;
  template <class First = int, class Second = int>
  constexpr explicit Name(const char* text, First a = 0, Second b = 0)
      : pattern(text), first(static_cast<std::int32_t>(a)), second(static_cast<std::int32_t>(b)) {}

  /// The pattern, with its first two `{}` replaced by the numbers.
  std::string str() const;

  const char* pattern = nullptr;
  std::int32_t first = 0;
  std::int32_t second = 0;
};

/// A place in the source. As a defaulted parameter, it is the place of the call.
struct Site {
  constexpr Site(const char* file_name = __builtin_FILE(), int line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}

  const char* file;
  int line;
};

}  // namespace reweave::sync
