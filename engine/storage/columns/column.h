#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/data/vector.h"

namespace reweave::engine {

class CodedColumn;

/// The least and greatest of some rows, in binary order. Both are NULL if all the rows are.
struct Bounds {
  Datum min{};
  Datum max{};
  bool has_null = false;
};

/// Texts that lie end to end. Row `i` runs from `starts[i]` up to `starts[i + 1]`.
struct PackedTexts {
  const char* bytes;
  const std::uint32_t* starts;
  /// Null if no row is NULL.
  const std::uint8_t* nulls;
};

/// All the values of one column, in some encoding. It is immutable, and knows nothing of pages.
/// The vectors and data that it returns may point into it, and do not keep it alive.
class Column {
 public:
  explicit Column(Type type) : type_(type) {}
  virtual ~Column() = default;
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;

  Type type() const { return type_; }

  /// Whether `collation` orders its values as its codes and bounds do.
  bool orders_in_binary(Collation collation) const {
    return collation == Collation::binary || type_ == Type::integer || type_ == Type::real;
  }

  virtual Datum at(std::uint32_t row) const = 0;
  virtual Vector read(std::uint32_t first, std::uint32_t count) const = 0;

  /// `rows` count from `first`.
  virtual Vector gather(std::uint32_t first, Selection rows) const = 0;

  virtual Bounds bounds(std::uint32_t first, std::uint32_t count) const;
  virtual std::size_t footprint() const = 0;

  /// This column, if it is coded.
  virtual const CodedColumn* coded() const { return nullptr; }

  /// Its memory, if it is packed text.
  virtual std::optional<PackedTexts> packed() const { return std::nullopt; }

 private:
  Type type_;
};

}  // namespace reweave::engine
