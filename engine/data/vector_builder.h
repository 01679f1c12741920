#pragma once

#include <cstdint>
#include <memory>

#include "engine/data/arena.h"
#include "engine/data/vector.h"

namespace reweave::engine {

/// A vector that grows at its end. It copies any bytes that do not outlive the query, so it never keeps a source alive.
class VectorBuilder {
 public:
  explicit VectorBuilder(Type type) : type_(type) {}

  Type type() const { return type_; }
  std::uint32_t size() const { return size_; }

  void reserve(std::uint32_t capacity);

  /// `source` has this builder's type.
  void append(const Vector& source) { append(source, 0, source.size()); }
  void append(const Vector& source, std::uint32_t first, std::uint32_t count);
  void append(const Vector& source, Selection rows);

  /// `datum` is NULL or fits the type.
  void append(const Datum& datum);

  /// The rows so far. It stays valid, though it does not grow, when more are appended.
  Vector view() const;

  /// Hands over the rows and starts again, empty.
  Vector take();

  std::size_t allocated_bytes() const;

  /// The part of that which holds the bytes of strings.
  std::size_t heap_bytes() const { return arena_ ? arena_->allocated_bytes() : 0; }

 private:
  template <typename RowOf>
  void append_rows(const Vector& source, std::uint32_t count, RowOf row_of);

  void make_room(std::uint32_t more);
  std::uint8_t* flags() const;
  Arena& arena();

  Type type_;
  bool has_nulls_ = false;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  /// The elements, then the NULL flags, which mean nothing until `has_nulls_`.
  std::shared_ptr<std::uint64_t[]> storage_;
  std::shared_ptr<Arena> arena_;
};

}  // namespace reweave::engine
