#include "engine/expr/scalar/pattern.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "engine/data/collation.h"
#include "engine/data/utf8.h"

namespace reweave::engine {
namespace {

bool starts_with_folded(const char* text, std::string_view piece) {
  for (std::size_t i = 0; i < piece.size(); ++i) {
    if (fold_case(text[i]) != static_cast<unsigned char>(piece[i])) return false;
  }
  return true;
}

/// Where `piece`, which is in lower case and not empty, first lies in `text`.
std::size_t find_folded(std::string_view text, std::string_view piece) {
  using Block = unsigned char __attribute__((vector_size(16)));
  constexpr unsigned char case_bit = 0x20;
  if (text.size() < piece.size()) return std::string_view::npos;
  const std::size_t starts = text.size() - piece.size() + 1;
  if (starts < sizeof(Block)) {
    for (std::size_t at = 0; at < starts; ++at) {
      if (starts_with_folded(text.data() + at, piece)) return at;
    }
    return std::string_view::npos;
  }

  // Tries sixteen places at once on the piece's first, middle and last bytes. The last block overlaps the one before
  // it.
  const auto looks_like = [&](std::size_t at, char wanted) {
    Block block;
    std::memcpy(&block, text.data() + at, sizeof block);
    return (block | case_bit) == static_cast<unsigned char>(wanted | case_bit);
  };
  const std::size_t middle = piece.size() / 2;
  for (std::size_t next = 0; next < starts; next += sizeof(Block)) {
    const std::size_t first = std::min(next, starts - sizeof(Block));
    const auto hopeful = looks_like(first, piece.front()) & looks_like(first + middle, piece[middle]) &
                         looks_like(first + piece.size() - 1, piece.back());
    std::uint64_t halves[2];
    std::memcpy(halves, &hopeful, sizeof halves);
    if ((halves[0] | halves[1]) == 0) continue;
    for (std::size_t half = 0; half < 2; ++half) {
      for (std::uint64_t bits = halves[half] & 0x0101010101010101; bits != 0; bits &= bits - 1) {
        const std::size_t at = first + half * 8 + std::countr_zero(bits) / 8;
        if (starts_with_folded(text.data() + at, piece)) return at;
      }
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<Pattern> Pattern::of(std::string_view pattern) {
  constexpr std::size_t longest_pattern = 1000;
  if (pattern.size() > longest_pattern || !is_plain_ascii(pattern) || pattern.contains('_')) return std::nullopt;
  Pattern compiled;
  compiled.pieces_.emplace_back();
  for (const char byte : pattern) {
    if (byte == '%') {
      compiled.pieces_.emplace_back();
    } else {
      compiled.pieces_.back() += static_cast<char>(fold_case(byte));
    }
  }
  return compiled;
}

void Pattern::mark_matches(const char* bytes, std::span<const std::uint32_t> starts, std::uint8_t* mask) const {
  const std::size_t count = starts.size() - 1;
  const auto span_of = [&](std::size_t first, std::size_t end) {
    return std::string_view(bytes + starts[first], starts[end] - starts[first]);
  };
  const auto is_shorter = [](const std::string& a, const std::string& b) { return a.size() < b.size(); };
  const std::string_view clue =
      pieces_.size() > 2 ? *std::max_element(pieces_.begin(), pieces_.end(), is_shorter) : std::string_view();
  std::fill_n(mask, count, 0);
  for (std::size_t text = 0; text < count; ++text) {
    if (!clue.empty()) {
      // One long search skips all the texts that lack the clue.
      const std::size_t distance = find_folded(span_of(text, count), clue);
      if (distance == std::string_view::npos) return;
      for (const std::size_t found = starts[text] + distance; starts[text + 1] <= found;) ++text;
    }
    mask[text] = matches(span_of(text, text + 1));
  }
}

bool Pattern::matches(std::string_view text) const {
  const std::string& head = pieces_.front();
  if (text.size() < head.size() || !starts_with_folded(text.data(), head)) return false;
  std::size_t matched = head.size();
  if (pieces_.size() == 1) return matched == text.size() || text[matched] == '\0';
  for (auto piece = pieces_.begin() + 1; piece + 1 != pieces_.end(); ++piece) {
    if (piece->empty()) continue;
    const std::size_t at = find_folded(text.substr(matched), *piece);
    if (at == std::string_view::npos) return false;
    matched += at + piece->size();
  }
  // Most texts have failed by now, so looking for a NUL only here saves time.
  text = before_nul(text);
  const std::string& tail = pieces_.back();
  return matched + tail.size() <= text.size() && starts_with_folded(text.data() + text.size() - tail.size(), tail);
}

}  // namespace reweave::engine
