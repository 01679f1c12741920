#pragma once

#include <cstdint>
#include <span>

#include "engine/data/batch.h"

namespace reweave::engine {

/// A column by whose equality rows are grouped, joined or routed.
struct Key {
  ColumnIndex column = 0;
  Collation collation = Collation::binary;

  friend bool operator==(const Key&, const Key&) = default;
};

// Values that compare equal hash alike, whatever holds them: 1 and 1.0, a typed vector and a mixed one. All 64 bits are
// good. Hashes are the same in every run and release, so routing is too.

constexpr std::uint64_t hash_integer(std::int64_t value) {
  constexpr std::uint64_t odd_constant = 0xd6e8feb86659fd93;
  auto bits = static_cast<std::uint64_t>(value);
  bits = (bits ^ (bits >> 32)) * odd_constant;
  bits = (bits ^ (bits >> 32)) * odd_constant;
  return bits ^ (bits >> 32);
}

std::uint64_t hash_datum(const Datum& datum, Collation collation = Collation::binary);

/// Writes a hash for each row of `column`.
void hash_column(const Vector& column, Collation collation, std::uint64_t* hashes);

/// Turns the hash of each row's earlier keys into that of those keys and `column`.
void mix_in_column(const Vector& column, Collation collation, std::uint64_t* hashes);

/// Writes a hash for each row of `batch`. With one key it is that column's hash; with none it is a constant.
void hash_rows(const Batch& batch, std::span<const Key> keys, std::uint64_t* hashes);

/// Which of `consumers` threads a hash is routed to. It mixes the hash afresh for each count of threads, so that keys
/// which collide at one DOP spread at another, and the keys of one thread still spread over its hash tables and
/// filters.
constexpr std::uint32_t thread_of_hash(std::uint64_t hash, std::uint32_t consumers) {
  const std::uint64_t mixed = hash * (hash_integer(consumers) | 1);
  return static_cast<std::uint32_t>(((mixed >> 32) * consumers) >> 32);
}

}  // namespace reweave::engine
