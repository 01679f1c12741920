#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engine/data/hash.h"

// Equality as GROUP BY and IS have it: NULL equals NULL.

namespace reweave::engine {

inline bool holds_null(const Vector& column) {
  const std::span flags(column.nulls(), column.nulls() != nullptr ? column.size() : 0);
  return std::find(flags.begin(), flags.end(), 1) != flags.end();
}

inline bool same_cell(const Vector& a, std::uint32_t a_row, const Vector& b, std::uint32_t b_row, Collation collation) {
  return compare(a.at(a_row), b.at(b_row), collation) == 0;
}

/// For batches of one layout.
inline bool same_keys(const Batch& a, std::uint32_t a_row, const Batch& b, std::uint32_t b_row,
                      std::span<const Key> keys) {
  return std::all_of(keys.begin(), keys.end(), [&](const Key& key) {
    return same_cell(a.columns[key.column], a_row, b.columns[key.column], b_row, key.collation);
  });
}

/// Calls `action` once, with a fast test of whether a row of `a` equals a row of `b`, which has the same type.
template <typename Action>
void with_equality(const Vector& a, const Vector& b, Collation collation, Action action) {
  const auto by_element = [&]<typename Element>(const Element* a_values, const Element* b_values) {
    if (a.nulls() == nullptr && b.nulls() == nullptr) {
      action([=](std::uint32_t i, std::uint32_t j) { return a_values[i] == b_values[j]; });
    } else {
      action([=, &a, &b](std::uint32_t i, std::uint32_t j) {
        return a_values[i] == b_values[j] && a.is_null(i) == b.is_null(j);
      });
    }
  };
  if (a.type() == Type::integer) {
    by_element(a.values<std::int64_t>(), b.values<std::int64_t>());
  } else if (a.type() == Type::real) {
    by_element(a.values<double>(), b.values<double>());
  } else if (a.type() == Type::text && collation == Collation::binary) {
    by_element(a.values<Text>(), b.values<Text>());
  } else {
    action([&](std::uint32_t i, std::uint32_t j) { return same_cell(a, i, b, j, collation); });
  }
}

}  // namespace reweave::engine
