#include "engine/data/bytes.h"

#include <cstring>

#include "engine/data/error.h"
#include "engine/data/vector_writer.h"

namespace reweave::engine {
namespace {

// A column is its elements as they lie in memory, then the bytes that they point at. Reading mends the pointers.

template <typename Item>
void put(std::string& bytes, const Item* items, std::size_t count) {
  if (count > 0) bytes.append(reinterpret_cast<const char*>(items), count * sizeof(Item));
}

template <typename Item>
void put(std::string& bytes, Item item) {
  put(bytes, &item, 1);
}

std::string_view cut(std::string_view& bytes, std::size_t size) {
  ensure(size <= bytes.size(), "a serialized batch is whole");
  const std::string_view front = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return front;
}

template <typename Item>
void get(std::string_view& bytes, Item* items, std::size_t count) {
  if (count > 0) std::memcpy(items, cut(bytes, count * sizeof(Item)).data(), count * sizeof(Item));
}

template <typename Item>
Item get(std::string_view& bytes) {
  Item item;
  get(bytes, &item, 1);
  return item;
}

std::string_view outside_bytes(const Text& text) { return text.is_inline() ? std::string_view() : text.view(); }
std::string_view outside_bytes(const Datum& datum) { return datum.has_bytes() ? datum.bytes() : std::string_view(); }

Text pointed_at(const Text& /*text*/, std::string_view bytes) { return Text(bytes); }
Datum pointed_at(const Datum& datum, std::string_view bytes) { return Datum::of_bytes(datum.kind(), bytes); }

void put_column(const Vector& column, std::string& bytes) {
  put(bytes, column.type());
  put(bytes, column.nulls() != nullptr);
  if (column.nulls() != nullptr) put(bytes, column.nulls(), column.size());
  with_element(column.type(), [&]<typename Element>(std::type_identity<Element>) {
    put(bytes, column.values<Element>(), column.size());
    if constexpr (!std::is_arithmetic_v<Element>) {
      for (const Element& element : std::span(column.values<Element>(), column.size())) bytes += outside_bytes(element);
    }
  });
}

Vector get_column(std::string_view& bytes, std::uint32_t rows) {
  const auto type = get<Type>(bytes);
  VectorWriter writer(type, rows);
  if (get<bool>(bytes)) get(bytes, writer.nulls(), rows);
  with_element(type, [&]<typename Element>(std::type_identity<Element>) {
    get(bytes, writer.values<Element>(), rows);
    if constexpr (!std::is_arithmetic_v<Element>) {
      for (Element& element : std::span(writer.values<Element>(), rows)) {
        const std::size_t size = outside_bytes(element).size();
        if (size > 0) element = pointed_at(element, writer.arena().copy(cut(bytes, size)));
      }
    }
  });
  return std::move(writer).finish();
}

}  // namespace

void serialize(const Batch& batch, std::string& bytes) {
  put(bytes, batch.rows);
  put(bytes, static_cast<std::uint32_t>(batch.columns.size()));
  for (const Vector& column : batch.columns) put_column(column, bytes);
}

Batch deserialize(std::string_view& bytes) {
  Batch batch{.rows = get<std::uint32_t>(bytes)};
  batch.columns.resize(get<std::uint32_t>(bytes));
  for (Vector& column : batch.columns) column = get_column(bytes, batch.rows);
  return batch;
}

}  // namespace reweave::engine
