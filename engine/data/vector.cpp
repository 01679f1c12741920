#include "engine/data/vector.h"

#include <algorithm>

#include "engine/data/vector_writer.h"

namespace reweave::engine {

Vector Vector::repeat(Type type, const Datum& datum, std::uint32_t size) {
  VectorWriter writer(type, size);
  if (size > 0) {
    writer.set(0, datum);
    with_element(type, [&]<typename Element>(std::type_identity<Element>) {
      auto* elements = writer.values<Element>();
      std::fill(elements + 1, elements + size, elements[0]);
    });
    if (datum.is_null()) std::fill_n(writer.nulls(), size, 1);
  }
  return std::move(writer).finish();
}

Vector Vector::slice(std::uint32_t first, std::uint32_t count) const {
  const std::uint8_t* flags = nulls_ != nullptr ? nulls_ + first : nullptr;
  return {type_, count, values<std::byte>() + first * element_size(type_), flags, storage_, heap_};
}

Vector Vector::gather(Selection rows) const {
  VectorWriter writer(type_, static_cast<std::uint32_t>(rows.size()));
  writer.borrow_from(*this);
  with_element(type_, [&]<typename Element>(std::type_identity<Element>) {
    constexpr std::size_t lead = 48;
    constexpr std::uint32_t cached_rows = 65'536;
    const auto* from = values<Element>();
    auto* to = writer.values<Element>();
    std::size_t i = 0;
    if (size_ > cached_rows) {
      for (; i + lead < rows.size(); ++i) {
        __builtin_prefetch(&from[rows[i + lead]]);
        to[i] = from[rows[i]];
      }
    }
    for (; i < rows.size(); ++i) to[i] = from[rows[i]];
  });
  if (nulls_ != nullptr) {
    std::transform(rows.begin(), rows.end(), writer.nulls(), [from = nulls_](std::uint32_t row) { return from[row]; });
  }
  return std::move(writer).finish();
}

Vector Vector::gather_or_null(Selection rows) const {
  VectorWriter writer(type_, static_cast<std::uint32_t>(rows.size()));
  writer.borrow_from(*this);
  with_element(type_, [&]<typename Element>(std::type_identity<Element>) {
    std::transform(rows.begin(), rows.end(), writer.values<Element>(),
                   [from = values<Element>()](std::uint32_t row) { return row == no_row ? Element{} : from[row]; });
  });
  std::transform(rows.begin(), rows.end(), writer.nulls(),
                 [this](std::uint32_t row) { return row == no_row || is_null(row); });
  return std::move(writer).finish();
}

std::size_t Vector::footprint() const {
  std::size_t bytes = size_ * (element_size(type_) + (nulls_ != nullptr ? 1 : 0));
  if (!heap_) return bytes;
  for (std::uint32_t row = 0; row < size_; ++row) {
    const Datum datum = at(row);
    if (datum.has_bytes() && (type_ == Type::mixed || !values<Text>()[row].is_inline())) bytes += datum.bytes().size();
  }
  return bytes;
}

}  // namespace reweave::engine
