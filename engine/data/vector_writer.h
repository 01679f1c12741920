#pragma once

#include <cstdint>
#include <memory>

#include "engine/data/arena.h"
#include "engine/data/vector.h"

namespace reweave::engine {

/// The output of a kernel: a vector of known size, written in any order, in one allocation.
/// Elements start uninitialised. Write every one, with zero bytes under a NULL.
class VectorWriter {
 public:
  VectorWriter(Type type, std::uint32_t size);

  template <typename Element>
  Element* values() {
    return reinterpret_cast<Element*>(storage_.get());
  }

  /// The NULL flags, cleared on the first call.
  std::uint8_t* nulls();

  /// For the bytes of new strings.
  Arena& arena();

  /// Call this before storing elements, or parts of their bytes, taken from `source`.
  void borrow_from(const Vector& source);

  /// The slow, general way to write a row: copies the bytes. `datum` is NULL or fits the type.
  void set(std::uint32_t row, const Datum& datum);

  Vector finish() && { return std::move(*this).finish(size_); }

  /// Keeps only the first `size` rows.
  Vector finish(std::uint32_t size) &&;

 private:
  void keep_alive(Vector::Owner owner);

  Type type_;
  std::uint32_t size_;
  std::shared_ptr<std::uint64_t[]> storage_;
  std::uint8_t* nulls_ = nullptr;
  Arena* arena_ = nullptr;
  Vector::Owner heap_;
};

}  // namespace reweave::engine
