#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::engine {

/// A compiled pattern of LIKE, of the usual kind: ASCII characters, whose case it ignores, and `%`.
class Pattern {
 public:
  /// Nothing for a pattern of another kind, or one so long that SQLite might refuse it.
  static std::optional<Pattern> of(std::string_view pattern);

  bool matches(std::string_view text) const;

  /// The same for many texts that lie end to end in `bytes`, each from its start up to the next.
  void mark_matches(const char* bytes, std::span<const std::uint32_t> starts, std::uint8_t* mask) const;

 private:
  Pattern() = default;

  /// What lies between the `%`s, in lower case.
  std::vector<std::string> pieces_;
};

}  // namespace reweave::engine
