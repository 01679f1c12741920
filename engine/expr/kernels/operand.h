#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "engine/data/vector.h"

namespace reweave::engine {

/// The element of a vector that holds `datum`, which is not NULL and fits.
template <typename Element>
Element element_of(const Datum& datum) {
  if constexpr (std::is_same_v<Element, std::int64_t>) {
    return datum.integer();
  } else if constexpr (std::is_same_v<Element, double>) {
    return datum.real();
  } else if constexpr (std::is_same_v<Element, Text>) {
    return Text(datum.bytes());
  } else {
    return datum;
  }
}

/// Indexes like an array that holds one element everywhere.
template <typename Element>
struct Repeated {
  Element element;

  const Element& operator[](std::size_t /*row*/) const { return element; }
};

/// An argument of a kernel: a value for each row, or one for all.
class Operand {
 public:
  explicit Operand(Vector vector) : type_(vector.type()), vector_(std::move(vector)) {}

  /// `owner` holds the constant's bytes, unless they outlive the evaluation.
  Operand(Type type, const Datum& constant, Vector owner = {})
      : type_(type), is_constant_(true), constant_(constant), vector_(std::move(owner)) {}

  Type type() const { return type_; }
  bool is_constant() const { return is_constant_; }
  bool is_null_constant() const { return is_constant_ && constant_.is_null(); }
  const Datum& constant() const { return constant_; }
  const Vector& vector() const { return vector_; }

  /// The NULL flags of a vector that may have any.
  const std::uint8_t* nulls() const { return is_constant_ ? nullptr : vector_.nulls(); }

  Datum at(std::uint32_t row) const { return is_constant_ ? constant_ : vector_.at(row); }

  Vector to_vector(std::uint32_t rows) && {
    return is_constant_ ? Vector::repeat(type_, constant_, rows) : std::move(vector_);
  }

  /// Calls `action` with a pointer to the elements or with a `Repeated`. It is not a NULL constant.
  template <typename Element, typename Action>
  decltype(auto) with_elements(Action action) const {
    if (is_constant_) return action(Repeated<Element>{element_of<Element>(constant_)});
    return action(vector_.values<Element>());
  }

 private:
  Type type_;
  bool is_constant_ = false;
  Datum constant_{};
  Vector vector_;
};

}  // namespace reweave::engine
