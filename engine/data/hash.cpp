#include "engine/data/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "engine/data/collation.h"

namespace reweave::engine {
namespace {

constexpr std::uint64_t null_hash = 0x6a09e667f3bcc908;

std::uint64_t combine(std::uint64_t so_far, std::uint64_t next) {
  return std::rotl(so_far, 23) * 0x9e3779b97f4a7c15 + next;
}

std::uint64_t hash_element(std::int64_t value, Collation /*collation*/) { return hash_integer(value); }

std::uint64_t hash_element(double value, Collation /*collation*/) {
  const bool is_whole =
      value >= -0x1p63 && value < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(value)) == value;
  return hash_integer(is_whole ? static_cast<std::int64_t>(value) : std::bit_cast<std::int64_t>(value));
}

std::uint64_t hash_binary(const Text& text) {
  if (!text.is_inline()) return XXH3_64bits(text.view().data(), text.size());
  return hash_integer(static_cast<std::int64_t>(combine(text.head(), text.tail())));
}

std::uint64_t hash_element(const Text& text, Collation collation) {
  if (collation == Collation::binary) return hash_binary(text);
  const std::string key = collation_key(text.view(), collation);
  return hash_binary(Text(key));
}

std::uint64_t hash_element(const Datum& datum, Collation collation) { return hash_datum(datum, collation); }

/// Calls `store(row, hash)` for each row.
template <typename Store>
void for_each_hash(const Vector& column, Collation collation, Store store) {
  with_element(column.type(), [&]<typename Element>(std::type_identity<Element>) {
    const auto* values = column.values<Element>();
    const std::uint32_t size = column.size();
    if (const std::uint8_t* nulls = column.nulls()) {
      for (std::uint32_t row = 0; row < size; ++row) {
        store(row, nulls[row] != 0 ? null_hash : hash_element(values[row], collation));
      }
    } else {
      for (std::uint32_t row = 0; row < size; ++row) store(row, hash_element(values[row], collation));
    }
  });
}

}  // namespace

std::uint64_t hash_datum(const Datum& datum, Collation collation) {
  if (datum.kind() == Datum::Kind::integer) return hash_integer(datum.integer());
  if (datum.kind() == Datum::Kind::real) return hash_element(datum.real(), collation);
  if (datum.is_null()) return null_hash;
  return hash_element(Text(datum.bytes()), datum.kind() == Datum::Kind::text ? collation : Collation::binary);
}

void hash_column(const Vector& column, Collation collation, std::uint64_t* hashes) {
  for_each_hash(column, collation, [hashes](std::uint32_t row, std::uint64_t hash) { hashes[row] = hash; });
}

void mix_in_column(const Vector& column, Collation collation, std::uint64_t* hashes) {
  for_each_hash(column, collation,
                [hashes](std::uint32_t row, std::uint64_t hash) { hashes[row] = combine(hashes[row], hash); });
}

void hash_rows(const Batch& batch, std::span<const Key> keys, std::uint64_t* hashes) {
  if (keys.empty()) {
    std::fill_n(hashes, batch.rows, null_hash);
    return;
  }
  hash_column(batch.columns[keys.front().column], keys.front().collation, hashes);
  for (const Key& key : keys.subspan(1)) mix_in_column(batch.columns[key.column], key.collation, hashes);
}

}  // namespace reweave::engine
