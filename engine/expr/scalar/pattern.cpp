#include "engine/expr/scalar/pattern.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <tuple>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/expr/scalar/utf8.h"

namespace reweave::engine {
namespace {

char32_t fold_character(char32_t character) {
  return character < 0x80 ? fold_case(static_cast<char>(character)) : character;
}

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

std::optional<std::string_view> Pattern::fault_of(std::string_view pattern, std::optional<std::string_view> escape) {
  constexpr std::size_t longest_pattern = 50'000;
  if (pattern.size() > longest_pattern) return "LIKE or GLOB pattern too complex";
  if (escape && count_characters(before_nul(*escape)) != 1) return "ESCAPE expression must be a single character";
  return std::nullopt;
}

Pattern::Pattern(Function function, std::string_view pattern, std::optional<std::string_view> escape)
    : folds_case_(function == Function::like) {
  if (const auto fault = fault_of(pattern, escape)) throw Error(ErrorKind::query, std::string(*fault));
  if (function == Function::like) {
    parse_like(before_nul(pattern), escape ? std::optional(take_character(*escape)) : std::nullopt);
    find_pieces();
  } else {
    parse_glob(before_nul(pattern));
  }
}

void Pattern::add_character(char32_t character) {
  if (folds_case_) character = fold_character(character);
  tokens_.push_back({.ranges = {{character, character}}});
}

void Pattern::parse_like(std::string_view pattern, std::optional<char32_t> escape) {
  while (!pattern.empty()) {
    const char32_t character = take_character(pattern);
    if (character == escape && pattern.empty()) {
      tokens_.emplace_back();  // Admits nothing.
    } else if (character == escape) {
      add_character(take_character(pattern));
    } else if (character == '%' || character == '_') {
      tokens_.push_back({.any_run = character == '%', .negated = true});
    } else {
      add_character(character);
    }
  }
}

void Pattern::parse_glob(std::string_view pattern) {
  while (!pattern.empty()) {
    const char32_t character = take_character(pattern);
    if (character == '[') {
      tokens_.push_back(parse_set(pattern));
    } else if (character == '*' || character == '?') {
      tokens_.push_back({.any_run = character == '*', .negated = true});
    } else {
      add_character(character);
    }
  }
}

Pattern::Token Pattern::parse_set(std::string_view& pattern) {
  Token set{.negated = pattern.starts_with('^')};
  if (set.negated) pattern.remove_prefix(1);
  if (pattern.starts_with(']')) set.ranges.emplace_back(take_character(pattern), ']');
  std::optional<char32_t> range_start;
  while (!pattern.empty()) {
    const char32_t character = take_character(pattern);
    if (character == ']') return set;
    if (character == '-' && range_start && !pattern.empty() && !pattern.starts_with(']')) {
      set.ranges.emplace_back(*range_start, take_character(pattern));
      range_start.reset();
    } else {
      set.ranges.emplace_back(character, character);
      range_start = character;
    }
  }
  return {};  // A set that is never closed admits nothing.
}

void Pattern::find_pieces() {
  pieces_.emplace_back();
  for (const Token& token : tokens_) {
    if (token.any_run) {
      pieces_.emplace_back();
    } else if (token.ranges.size() == 1 && token.ranges[0].first < 0x80) {
      pieces_.back() += static_cast<char>(token.ranges[0].first);
    } else {
      pieces_.clear();
      return;
    }
  }
}

bool Pattern::Token::admits(char32_t character) const {
  const auto holds = [&](const auto& range) { return character >= range.first && character <= range.second; };
  return std::any_of(ranges.begin(), ranges.end(), holds) != negated;
}

bool Pattern::matches(std::string_view text) const {
  return pieces_.empty() ? tokens_match(before_nul(text)) : pieces_match(text);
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

bool Pattern::pieces_match(std::string_view text) const {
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

bool Pattern::tokens_match(std::string_view text) const {
  // On a mismatch only the latest run need grow: whatever an earlier one could take, it can take too.
  auto token = tokens_.begin();
  std::optional<std::pair<decltype(token), std::string_view>> retry;
  while (token != tokens_.end() || !text.empty()) {
    if (token != tokens_.end() && token->any_run) {
      if (++token == tokens_.end()) return true;
      retry.emplace(token, text);
      continue;
    }
    if (token != tokens_.end() && !text.empty()) {
      const char32_t character = take_character(text);
      if ((token++)->admits(folds_case_ ? fold_character(character) : character)) continue;
    }
    if (!retry || retry->second.empty()) return false;
    take_character(retry->second);
    std::tie(token, text) = *retry;
  }
  return true;
}

}  // namespace reweave::engine
