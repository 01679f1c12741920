#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <ostream>
#include <span>
#include <vector>

#include "engine/plan/plan.h"

// Rows as plain values, for the reference models that operators are compared with.

namespace reweave::engine {

void PrintTo(const Value& value, std::ostream* out);

}  // namespace reweave::engine

namespace reweave::engine::test {

using Row = std::vector<Value>;
using Rows = std::vector<Row>;

struct Sample {
  std::vector<Type> types;
  Rows rows;
};

class Dice {
 public:
  explicit Dice(std::int64_t seed) : state_(seed << 32) {}

  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(hash_integer(++state_) % limit); }
  bool coin() { return below(2) == 0; }

  template <typename Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  Type type() { return one_of({Type::integer, Type::integer, Type::real, Type::text, Type::mixed}); }
  Collation collation() { return one_of({Collation::binary, Collation::binary, Collation::nocase, Collation::rtrim}); }

  /// One of about `variety` values, among which are some that only compare equal. Any sum of the numbers is exact.
  Value value(Type type, std::uint32_t variety);

  /// Often empty or short. Each column has its own variety, and may have NULLs.
  Sample table(const std::vector<Type>& types, std::uint32_t most_rows);

 private:
  std::int64_t state_;
};

std::vector<Type> types_of(const PlanNode& node);
Batch batch_of(const std::vector<Type>& types, std::span<const Row> rows);
std::vector<Batch> cut_into_batches(const Sample& table, std::uint32_t batch_rows, Dice& dice);

/// Checks that the batches have `types`, and flag their NULLs properly.
Rows rows_of(std::span<const Batch> batches, const std::vector<Type>& types);

/// The integers `value_at(first)`, and so on.
Vector integers(std::int64_t first, std::uint32_t count, const std::function<std::int64_t(std::int64_t)>& value_at);

int compare_by(const Row& a, const Row& b, std::span<const SortKey> keys);
Rows sorted_by(Rows rows, std::span<const SortKey> keys);
std::vector<SortKey> ascending(std::span<const Key> keys);

/// In an order that depends only on which rows there are.
Rows as_bag(Rows rows);

}  // namespace reweave::engine::test
