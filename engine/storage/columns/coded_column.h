#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "engine/storage/columns/column.h"

namespace reweave::engine {

/// Indexes like an array that counts up from `first`.
struct Counting {
  std::uint32_t first = 0;

  std::uint32_t operator[](std::size_t i) const { return first + static_cast<std::uint32_t>(i); }
  Counting operator+(std::uint32_t distance) const { return {first + distance}; }
};

/// A code for each row, in the narrowest width that holds them all. Rows that count up, as rowids do, take no memory.
using Codes = std::variant<Counting, std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::uint32_t>>;

/// A column as small numbers that order as its values do in binary order, so that scans can test and indexes can sort
/// the codes alone. If there are NULLs, their code is 0.
class CodedColumn final : public Column {
 public:
  /// Integers, each coded as its distance from `base`.
  CodedColumn(Codes codes, std::uint32_t code_count, bool has_nulls, std::int64_t base);

  /// Any values, each coded as its place in `dictionary`.
  CodedColumn(Codes codes, Vector dictionary);

  std::uint32_t code_count() const { return code_count_; }

  /// The lowest code that is not NULL's.
  std::uint32_t first_value_code() const { return has_nulls_ ? 1 : 0; }

  Datum value_of(std::uint32_t code) const;

  /// The value of each code in turn.
  Vector all_values() const;

  /// The first code whose value is not below `value` or, if `strictly`, is above it. It may be `code_count`.
  std::uint32_t first_code_from(const Datum& value, bool strictly) const;

  /// Calls `action` with something that indexes as the codes of the rows from `first`.
  template <typename Action>
  decltype(auto) with_codes(std::uint32_t first, Action action) const {
    if (const auto* codes = std::get_if<1>(&codes_)) return action(codes->data() + first);
    if (const auto* codes = std::get_if<2>(&codes_)) return action(codes->data() + first);
    if (const auto* codes = std::get_if<3>(&codes_)) return action(codes->data() + first);
    return action(Counting{first});
  }

  Datum at(std::uint32_t row) const override;
  Vector read(std::uint32_t first, std::uint32_t count) const override;
  Vector gather(std::uint32_t first, Selection rows) const override;
  Bounds bounds(std::uint32_t first, std::uint32_t count) const override;
  std::size_t footprint() const override;
  const CodedColumn* coded() const override { return this; }

 private:
  template <typename CodeOf>
  Vector decode(std::uint32_t count, CodeOf code_of) const;

  Codes codes_;
  std::uint32_t code_count_;
  bool has_nulls_;
  std::int64_t base_ = 0;
  std::optional<Vector> dictionary_;
};

}  // namespace reweave::engine
