#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/data/hash.h"
#include "engine/operators/table/dense_index.h"
#include "engine/operators/table/tag_index.h"

namespace reweave::engine {

/// Numbers distinct keys from 0, with NULL equal to NULL. It is the table of hash joins, hash aggregates and DISTINCT.
/// Integer keys are looked up by position while their values are dense, and all others by hash.
/// All calls give keys of the same types and collations, though their positions may differ.
class KeyTable {
 public:
  /// It stops doubling at room for `budget` keys, and takes no more memory than so many would need.
  explicit KeyTable(std::uint64_t budget) : budget_(budget) {}

  /// What each key takes, apart from the bytes of long strings.
  static std::uint64_t bytes_per_key(const Batch& batch, std::span<const Key> keys);

  /// Writes the id of each row's key, adding those that are new.
  void insert(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids);

  /// Writes the id of each row's key, or `no_row`.
  void find(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids);

  std::uint32_t size() const { return size_; }
  std::uint32_t capacity() const { return capacity_; }

  /// What the keys in use take.
  std::uint64_t bytes() const;

  /// A row for each id, holding the first key that got it.
  Batch keys() const;

 private:
  void make_room(const Batch& batch, std::span<const Key> keys);
  void choose_index();
  void insert_step(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids);
  void append_keys(const Batch& batch, std::span<const Key> keys, Selection rows);
  void make_tags(const Batch& batch, std::span<const Key> keys);
  Selection misplaced_rows(const Batch& batch, std::span<const Key> keys, const std::uint32_t* ids,
                           std::uint32_t first_new_id);
  std::uint32_t find_exactly(const Batch& batch, std::span<const Key> keys, std::uint32_t row) const;

  std::uint64_t budget_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  std::uint64_t bytes_per_key_ = 0;
  std::vector<VectorBuilder> columns_;

  /// One for each column, if all hold integers.
  std::vector<IntegerRange> ranges_;
  /// If present, it stands in for `hashed_`.
  std::optional<DenseIndex> dense_;
  TagIndex hashed_;

  std::vector<Tag> tags_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> doubtful_rows_;
};

}  // namespace reweave::engine
