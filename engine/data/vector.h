#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "engine/data/datum.h"
#include "engine/data/text.h"
#include "engine/data/type.h"

namespace reweave::engine {

/// Row numbers within a vector or a batch, in any order and with repeats.
using Selection = std::span<const std::uint32_t>;

/// In a selection given to `gather_or_null`, stands for a row of NULLs.
inline constexpr std::uint32_t no_row = UINT32_MAX;

/// Calls `action` with `std::type_identity` of the element that vectors of `type` hold.
template <typename Action>
decltype(auto) with_element(Type type, Action&& action) {
  switch (type) {
    case Type::integer:
      return action(std::type_identity<std::int64_t>{});
    case Type::real:
      return action(std::type_identity<double>{});
    case Type::text:
      return action(std::type_identity<Text>{});
    case Type::mixed:
      break;
  }
  return action(std::type_identity<Datum>{});
}

constexpr std::size_t element_size(Type type) { return type == Type::integer || type == Type::real ? 8 : 16; }

/// An immutable run of values of one type: an array of `int64_t`, `double`, `Text` or `Datum`, and a flag for each
/// NULL. Copies and slices share the memory, and any thread may read it.
///
/// The element under a NULL flag is all zero bytes, so a kernel may compute on it blindly. A mixed vector flags its
/// NULLs too.
class Vector {
 public:
  /// Keeps memory alive. It is null for memory that outlives the query, such as a table's.
  using Owner = std::shared_ptr<const void>;

  Vector() = default;

  /// `storage` owns `values` and `nulls`; `heap` owns the bytes that the elements point at.
  Vector(Type type, std::uint32_t size, const void* values, const std::uint8_t* nulls, Owner storage = {},
         Owner heap = {})
      : type_(type),
        size_(size),
        values_(values),
        nulls_(nulls),
        storage_(std::move(storage)),
        heap_(std::move(heap)) {}

  /// `datum`, which is NULL or fits `type`, `size` times over.
  static Vector repeat(Type type, const Datum& datum, std::uint32_t size);

  Type type() const { return type_; }
  std::uint32_t size() const { return size_; }

  template <typename Element>
  const Element* values() const {
    return static_cast<const Element*>(values_);
  }

  /// A byte for each row, 1 for NULL and 0 otherwise. It may be null when no row is NULL.
  const std::uint8_t* nulls() const { return nulls_; }
  bool is_null(std::uint32_t row) const { return nulls_ != nullptr && nulls_[row] != 0; }

  /// Valid while this vector's memory lives.
  Datum at(std::uint32_t row) const {
    if (is_null(row)) return Datum{};
    if (type_ == Type::integer) return Datum::of_integer(values<std::int64_t>()[row]);
    if (type_ == Type::real) return Datum::of_real(values<double>()[row]);
    return type_ == Type::text ? Datum::of_text(values<Text>()[row].view()) : values<Datum>()[row];
  }

  /// Whoever keeps elements of this vector must keep this too, or copy their bytes. If it is null they need do neither.
  const Owner& heap() const { return heap_; }

  Vector slice(std::uint32_t first, std::uint32_t count) const;
  Vector gather(Selection rows) const;
  Vector gather_or_null(Selection rows) const;

  /// The memory that keeping these rows costs, not counting bytes that outlive the query.
  std::size_t footprint() const;

 private:
  Type type_ = Type::integer;
  std::uint32_t size_ = 0;
  const void* values_ = nullptr;
  const std::uint8_t* nulls_ = nullptr;
  Owner storage_;
  Owner heap_;
};

}  // namespace reweave::engine
