#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace reweave::engine {

/// A string in 16 bytes. A short one lies inside; a long one keeps its first four bytes and points at bytes that
/// something else owns. Most comparisons therefore follow no pointer. All-zero bytes are the empty string.
class alignas(8) Text {
 public:
  static constexpr std::uint32_t inline_capacity = 12;

  Text() = default;
  explicit Text(std::string_view bytes) : size_(static_cast<std::uint32_t>(bytes.size())), bytes_{} {
    const char* data = bytes.data();
    if (is_inline()) {
      std::copy_n(data, size_, bytes_);
    } else {
      std::memcpy(bytes_, data, prefix_size);
      std::memcpy(bytes_ + prefix_size, static_cast<const void*>(&data), sizeof data);
    }
  }

  /// Two strings end to end, which together are short. It takes no branch on their sizes.
  static Text joined_inline(const Text& left, const Text& right) {
    constexpr __uint128_t size_mask = UINT32_MAX;
    const auto bits = load<__uint128_t>(&right);
    return std::bit_cast<Text>((load<__uint128_t>(&left) + right.size_) | (bits & ~size_mask) << 8 * left.size_);
  }

  std::uint32_t size() const { return size_; }
  bool is_inline() const { return size_ <= inline_capacity; }

  /// A view of a short string points into this object.
  std::string_view view() const { return {is_inline() ? bytes_ : std::bit_cast<const char*>(tail()), size_}; }

  /// The size and the first four bytes.
  std::uint64_t head() const { return load<std::uint64_t>(this); }

  /// The rest of a short string, padded with zeros, or the address of a long one.
  std::uint64_t tail() const { return load<std::uint64_t>(bytes_ + prefix_size); }

  friend bool operator==(const Text& a, const Text& b) {
    return a.head() == b.head() && (a.tail() == b.tail() || (!a.is_inline() && a.view() == b.view()));
  }

  friend bool operator<(const Text& a, const Text& b) {
    return a.is_inline() && b.is_inline() ? a.as_number() < b.as_number() : compare(a, b) < 0;
  }

  /// Negative, zero or positive, by unsigned bytes.
  friend int compare(const Text& a, const Text& b) {
    if (a.prefix() != b.prefix()) return a.prefix() < b.prefix() ? -1 : 1;
    return a.view().compare(b.view());
  }

 private:
  static constexpr std::uint32_t prefix_size = 4;
  static_assert(std::endian::native == std::endian::little);

  template <typename Word>
  static Word load(const void* from) {
    Word word;
    std::memcpy(&word, from, sizeof word);
    return word;
  }

  std::uint32_t prefix() const { return std::byteswap(load<std::uint32_t>(bytes_)); }

  /// Twelve bytes padded with zeros, and then the size, order two short strings as one number.
  __uint128_t as_number() const {
    const std::uint64_t rest = std::byteswap(tail());
    return static_cast<__uint128_t>(std::uint64_t{prefix()} << 32 | rest >> 32) << 64 | rest << 32 | size_;
  }

  std::uint32_t size_;
  char bytes_[inline_capacity];
};

}  // namespace reweave::engine
