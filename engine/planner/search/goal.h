#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "engine/plan/logical/logical.h"

namespace reweave::engine::search {

using logical::ColumnId;

/// A list of keys from a `KeyPool`. Equal lists are one object, so copying and comparing cost nothing.
class KeyList {
 public:
  KeyList() = default;

  bool empty() const { return keys_ == nullptr; }
  std::span<const SortKey> keys() const {
    return keys_ ? std::span<const SortKey>(*keys_) : std::span<const SortKey>();
  }
  auto begin() const { return keys().begin(); }
  auto end() const { return keys().end(); }

  /// Whether rows in the order of `longer` are in this order too.
  bool is_prefix_of(std::span<const SortKey> longer) const;

  friend bool operator==(KeyList, KeyList) = default;

 private:
  friend class KeyPool;
  explicit KeyList(const std::vector<SortKey>* keys) : keys_(keys) {}

  const std::vector<SortKey>* keys_ = nullptr;
};

class KeyPool {
 public:
  KeyList list(std::span<const SortKey> keys);
  KeyList list(const SortKey& key) { return list(std::span(&key, 1)); }

 private:
  std::deque<std::vector<SortKey>> lists_;
};

constexpr SortKey ascending(ColumnId column, Collation collation) { return {.column = column, .collation = collation}; }
std::vector<SortKey> ascending(std::span<const Key> keys);

/// Where rows are wanted.
enum class Placement : std::uint8_t {
  local,      ///< On one thread, with no exchange below.
  partition,  ///< The same, and only those of the range partition that the enclosing loop has reached.
  serial,     ///< On one thread.
  gathered,   ///< On one thread, with a gather somewhere below. This is how a parallel plan is forced.
  scattered,  ///< Each on any one of a branch's threads.
  hashed,
  ranged,
  replicated,
};

/// What an operator requires of its input.
struct Goal {
  Placement placement = Placement::local;
  /// Whether an exchange may be the last step towards this goal.
  bool may_exchange = true;
  /// If ranged, the column whose statistics give the boundaries.
  ColumnId range_source = 0;
  /// If hashed or ranged.
  KeyList keys;
  /// Of each thread's rows.
  KeyList order;

  bool is_parallel() const { return placement >= Placement::scattered; }
  bool is_keyed() const { return placement == Placement::hashed || placement == Placement::ranged; }

  Goal with_order(KeyList new_order) const { return {placement, true, range_source, keys, new_order}; }
  Goal with_keys(KeyList new_keys) const { return {placement, true, range_source, new_keys, order}; }

  /// For the other inputs of an operator whose main input has this goal.
  Goal unforced() const {
    return placement == Placement::gathered ? Goal{Placement::serial, true, 0, {}, order} : *this;
  }

  friend bool operator==(const Goal&, const Goal&) = default;
};

constexpr Goal goal_of(Placement placement, KeyList order = {}) { return {.placement = placement, .order = order}; }

}  // namespace reweave::engine::search
