#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <vector>

namespace reweave::props {

/// What a stretch of the stream decided. Stretches of one kind can stand in for each other.
enum class SpanKind : std::uint8_t { features, settings, table, column, index, rows, query, source, item, expression };

/// The bytes [begin, end) of a stream. An element of a list includes its continue flag, so deleting its span
/// deletes just that element.
struct Span {
  SpanKind kind;
  std::size_t begin;
  std::size_t end;
};

/// How long a list may be. After `min` elements, each further one comes with the chance `percent`.
struct Length {
  std::size_t min = 0;
  std::size_t max = 0;
  unsigned percent = 50;
};

/// The one source of a generator's decisions. Any bytes are a valid stream, and 0 is always the simplest choice.
/// Draw once a statement: compilers disagree on the order in which they evaluate arguments.
class Choices {
 public:
  /// A stream of `bytes`, and then of zeros.
  explicit Choices(std::span<const std::uint8_t> bytes) : bytes_(bytes.begin(), bytes.end()) {}

  /// An endless stream that is the same on every platform.
  static Choices from_seed(std::uint64_t seed);

  /// A number in [0, bound). Takes no byte when there is one answer, and one byte for small bounds.
  std::size_t below(std::size_t bound);

  /// A number in [low, high].
  std::int64_t between(std::int64_t low, std::int64_t high);

  /// 64 bits, to seed something that should not be steered byte by byte.
  std::uint64_t seed();

  bool chance(unsigned percent);

  /// An index into `weights`, in proportion to them. At least one weight is positive.
  std::size_t weighted(std::initializer_list<unsigned> weights);

  template <class Range>
  auto pick(const Range& options) {
    return std::data(options)[below(std::size(options))];
  }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  /// Calls `element` once for each element of a list.
  template <class Element>
  void repeat(SpanKind kind, Length length, Element element) {
    for (std::size_t count = 0; count < length.max; ++count) {
      const std::size_t begin = position_;
      if (count >= length.min && !chance(length.percent)) return;
      element();
      spans_.push_back({kind, begin, position_});
    }
  }

  /// Returns `draw()`, and records the bytes that it took as one span.
  template <class Draw>
  auto spanned(SpanKind kind, Draw draw) {
    const std::size_t begin = position_;
    auto result = draw();
    spans_.push_back({kind, begin, position_});
    return result;
  }

  /// The bytes drawn so far. A stream of these makes the same choices again.
  std::span<const std::uint8_t> drawn() const { return std::span(bytes_).first(position_); }

  /// The spans within `drawn()`, each after those that it contains.
  const std::vector<Span>& spans() const { return spans_; }

 private:
  std::uint8_t next_byte();

  std::vector<std::uint8_t> bytes_;
  std::size_t position_ = 0;
  std::optional<std::uint64_t> generator_;
  std::vector<Span> spans_;
};

/// Scrambles the bits of `value`, one to one. Derives independent seeds from consecutive numbers.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

}  // namespace reweave::props
