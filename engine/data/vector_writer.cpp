#include "engine/data/vector_writer.h"

#include <cstring>

#include "engine/data/error.h"
#include "engine/data/large_memory.h"

namespace reweave::engine {

VectorWriter::VectorWriter(Type type, std::uint32_t size)
    : type_(type),
      size_(size),
      storage_(std::make_shared_for_overwrite<std::uint64_t[]>(size * (element_size(type) + 1) / 8 + 1)) {
  prefer_huge_pages(storage_.get(), size * element_size(type));
}

std::uint8_t* VectorWriter::nulls() {
  if (nulls_ == nullptr) {
    nulls_ = values<std::uint8_t>() + size_ * element_size(type_);
    std::memset(nulls_, 0, size_);
  }
  return nulls_;
}

Arena& VectorWriter::arena() {
  if (arena_ == nullptr) {
    auto arena = std::make_shared<Arena>();
    arena_ = arena.get();
    keep_alive(std::move(arena));
  }
  return *arena_;
}

void VectorWriter::borrow_from(const Vector& source) {
  if (source.heap() && source.heap() != heap_) keep_alive(source.heap());
}

void VectorWriter::keep_alive(Vector::Owner owner) {
  if (heap_) owner = std::make_shared<std::pair<Vector::Owner, Vector::Owner>>(std::move(heap_), std::move(owner));
  heap_ = std::move(owner);
}

void VectorWriter::set(std::uint32_t row, const Datum& datum) {
  if (nulls_ != nullptr || datum.is_null()) nulls()[row] = datum.is_null() ? 1 : 0;
  if (datum.is_null()) {
    std::memset(values<std::uint8_t>() + row * element_size(type_), 0, element_size(type_));
  } else if (type_ == Type::mixed) {
    values<Datum>()[row] = datum.has_bytes() ? arena().copy(datum) : datum;
  } else if (type_ == Type::integer && datum.kind() == Datum::Kind::integer) {
    values<std::int64_t>()[row] = datum.integer();
  } else if (type_ == Type::real && datum.kind() == Datum::Kind::real) {
    values<double>()[row] = datum.real();
  } else {
    ensure(type_ == Type::text && datum.kind() == Datum::Kind::text, "a value fits its vector's type");
    const Text text(datum.bytes());
    values<Text>()[row] = text.is_inline() ? text : arena().copy(text);
  }
}

Vector VectorWriter::finish(std::uint32_t size) && {
  const void* elements = storage_.get();
  return {type_, size, elements, nulls_, std::move(storage_), std::move(heap_)};
}

}  // namespace reweave::engine
