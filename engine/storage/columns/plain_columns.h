#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/storage/columns/column.h"

// The encodings for values too varied to code.

namespace reweave::engine {

/// Any values at nine bytes a row, as they are collected before an encoding is chosen.
class TaggedValues {
 public:
  /// Makes room for `rows` values of about the size of those in `model`.
  void reserve_like(const TaggedValues& model, std::uint32_t rows);

  void append(const Datum& datum) {
    kinds_.push_back(static_cast<std::uint8_t>(datum.kind()));
    words_.push_back(datum.has_bytes() ? append_bytes(datum.bytes()) : word_of(datum));
  }

  /// Keeps the memory.
  void clear() {
    kinds_.clear();
    words_.clear();
    bytes_.clear();
  }

  /// An integer, the bits of a real, or 0 for NULL.
  static std::int64_t word_of(const Datum& datum) {
    if (datum.kind() == Datum::Kind::real) return std::bit_cast<std::int64_t>(datum.real());
    return datum.is_null() ? 0 : datum.integer();
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(kinds_.size()); }
  Datum::Kind kind(std::uint32_t row) const { return static_cast<Datum::Kind>(kinds_[row]); }
  bool is_null(std::uint32_t row) const { return kind(row) == Datum::Kind::null; }

  std::int64_t word(std::uint32_t row) const { return words_[row]; }

  Datum at(std::uint32_t row) const {
    const std::int64_t bits = words_[row];
    if (kind(row) == Datum::Kind::integer) return Datum::of_integer(bits);
    if (kind(row) == Datum::Kind::real) return Datum::of_real(std::bit_cast<double>(bits));
    if (is_null(row)) return {};
    return Datum::of_bytes(kind(row),
                           {bytes_.data() + (bits >> size_bits), static_cast<std::size_t>(bits & size_mask)});
  }

  std::size_t footprint() const { return kinds_.size() + words_.size() * sizeof(std::int64_t) + bytes_.size(); }

  /// Numbers stay as they are, and are read without a copy. Text is packed behind offsets. The rest stays tagged.
  std::unique_ptr<Column> into_column(Type type, bool has_nulls) &&;

 private:
  /// The word of a text or a BLOB holds its offset in `bytes_` and then its size.
  static constexpr int size_bits = 30;
  static constexpr std::int64_t size_mask = (std::int64_t{1} << size_bits) - 1;

  /// Returns their word.
  std::int64_t append_bytes(std::string_view bytes);

  std::vector<std::uint8_t> kinds_;
  std::vector<std::int64_t> words_;
  std::string bytes_;
};

}  // namespace reweave::engine
