#include "engine/data/vector_builder.h"

#include <algorithm>
#include <cstring>

#include "engine/data/error.h"
#include "engine/data/large_memory.h"

namespace reweave::engine {

void VectorBuilder::reserve(std::uint32_t capacity) {
  if (capacity <= capacity_) return;
  auto larger = std::make_shared_for_overwrite<std::uint64_t[]>(capacity * (element_size(type_) + 1) / 8 + 1);
  prefer_huge_pages(larger.get(), capacity * element_size(type_));
  if (size_ > 0) std::memcpy(larger.get(), storage_.get(), size_ * element_size(type_));
  const std::uint8_t* old_flags = flags();
  std::swap(storage_, larger);
  capacity_ = capacity;
  if (has_nulls_) std::copy_n(old_flags, size_, flags());
}

void VectorBuilder::make_room(std::uint32_t more) {
  constexpr std::uint32_t most_rows = 1U << 31;
  if (more <= capacity_ - size_) return;
  if (more >= most_rows - size_)
    throw Error(ErrorKind::out_of_memory, "an operator would hold over 2^31 rows in memory");
  reserve(std::max(size_ + more, capacity_ * 2));
}

std::uint8_t* VectorBuilder::flags() const {
  return reinterpret_cast<std::uint8_t*>(storage_.get()) + capacity_ * element_size(type_);
}

Arena& VectorBuilder::arena() {
  if (!arena_) arena_ = std::make_shared<Arena>();
  return *arena_;
}

template <typename RowOf>
void VectorBuilder::append_rows(const Vector& source, std::uint32_t count, RowOf row_of) {
  ensure(source.type() == type_, "appended rows have the builder's type");
  make_room(count);
  with_element(type_, [&]<typename Element>(std::type_identity<Element>) {
    auto* to = reinterpret_cast<Element*>(storage_.get()) + size_;
    const auto* from = source.values<Element>();
    for (std::size_t i = 0; i < count; ++i) to[i] = from[row_of(i)];
    if constexpr (!std::is_arithmetic_v<Element>) {
      if (!source.heap()) return;
      std::transform(to, to + count, to, [&bytes = arena()](const Element& element) { return bytes.copy(element); });
    }
  });
  if (source.nulls() != nullptr) {
    if (!std::exchange(has_nulls_, true)) std::fill_n(flags(), size_, 0);
    std::uint8_t* to = flags() + size_;
    const std::uint8_t* from = source.nulls();
    for (std::size_t i = 0; i < count; ++i) to[i] = from[row_of(i)];
  } else if (has_nulls_) {
    std::fill_n(flags() + size_, count, 0);
  }
  size_ += count;
}

void VectorBuilder::append(const Vector& source, std::uint32_t first, std::uint32_t count) {
  append_rows(source, count, [first](std::size_t i) { return first + i; });
}

void VectorBuilder::append(const Vector& source, Selection rows) {
  append_rows(source, static_cast<std::uint32_t>(rows.size()), [rows](std::size_t i) { return rows[i]; });
}

void VectorBuilder::append(const Datum& datum) {
  static constexpr std::uint8_t null_flag = 1;
  const auto append_one = [&](const auto& element) {
    append(Vector(type_, 1, &element, datum.is_null() ? &null_flag : nullptr));
  };
  if (datum.is_null()) {
    with_element(type_, [&]<typename Element>(std::type_identity<Element>) { append_one(Element{}); });
  } else if (type_ == Type::mixed) {
    append_one(datum.has_bytes() ? arena().copy(datum) : datum);
  } else if (type_ == Type::integer && datum.kind() == Datum::Kind::integer) {
    append_one(datum.integer());
  } else if (type_ == Type::real && datum.kind() == Datum::Kind::real) {
    append_one(datum.real());
  } else {
    ensure(type_ == Type::text && datum.kind() == Datum::Kind::text, "a value fits its vector's type");
    const Text text(datum.bytes());
    append_one(text.is_inline() ? text : arena().copy(text));
  }
}

Vector VectorBuilder::view() const {
  return {type_, size_, storage_.get(), has_nulls_ ? flags() : nullptr, storage_, arena_};
}

Vector VectorBuilder::take() {
  const void* elements = storage_.get();
  const std::uint8_t* nulls = has_nulls_ ? flags() : nullptr;
  Vector rows(type_, size_, elements, nulls, std::move(storage_), std::move(arena_));
  *this = VectorBuilder(type_);
  return rows;
}

std::size_t VectorBuilder::allocated_bytes() const { return capacity_ * (element_size(type_) + 1) + heap_bytes(); }

}  // namespace reweave::engine
