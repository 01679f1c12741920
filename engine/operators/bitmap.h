#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/data/hash.h"
#include "engine/operators/table/dense_index.h"

namespace reweave::engine {

/// A filter that passes every key of a hash join's build side, and few others. It is immutable, and any thread may
/// test it. A dense integer column gets a bit for each value. Unless that is the whole key, rows that pass go on to a
/// Bloom filter of one word for each test.
class Bitmap {
 public:
  /// How one column of the key is compared.
  struct Column {
    Collation collation = Collation::binary;
    bool nulls_match = false;
  };

  /// Passes everything.
  Bitmap() = default;

  /// Passes the rows of `keys`, whose batches have a vector for each of `columns`. It takes a few bytes a row, and
  /// up to `spare_bytes` more.
  Bitmap(std::vector<Batch> keys, std::vector<Column> columns, std::uint64_t spare_bytes);

  /// Passes whatever any of `parts`, which belong to one join, was made to pass. A null part passes nothing.
  /// The result is never null.
  static std::shared_ptr<const Bitmap> unite(std::span<const std::shared_ptr<const Bitmap>> parts);

  bool passes_everything() const { return form_ == Form::everything; }
  bool passes_nothing() const { return form_ == Form::nothing; }

  /// False only if no row can pass whose integer key `column` is NULL or lies from `lowest` to `highest`.
  bool may_pass(std::size_t column, std::int64_t lowest, std::int64_t highest) const;

  /// Writes the rows that pass to `kept`, and returns how many they are. `keys` has a vector for each key of the join,
  /// of that key's type, and at least one.
  std::uint32_t narrow(std::span<const Vector> keys, std::uint32_t* kept) const;

 private:
  enum class Form { everything, nothing, some };

  /// What one column holds. Only integers have bounds.
  struct Extent {
    IntegerRange range;
    bool passes_null = false;
    /// If not empty, one for each integer of the range, and then one that stays clear for all outside it.
    std::vector<std::uint64_t> bits;
  };

  Extent measure(std::size_t column, std::uint64_t rows) const;
  void set_bloom_bits(const Batch& keys);
  void hash(std::span<const Vector> keys, std::uint64_t* hashes) const;

  /// With no `rows`, they take all.
  static std::uint32_t narrow_exactly(const Extent& extent, const Vector& column, std::optional<Selection> rows,
                                      std::uint32_t* kept);
  std::uint32_t narrow_by_hash(std::span<const Vector> keys, std::optional<Selection> rows, std::uint32_t* kept) const;

  Form form_ = Form::everything;
  /// Kept for `unite`, since filters sized for a part of the keys cannot be joined without passing far more.
  std::vector<Batch> keys_;
  std::vector<Column> columns_;
  std::uint64_t spare_bytes_ = 0;
  std::vector<Extent> extents_;
  std::vector<std::uint64_t> bloom_;
};

}  // namespace reweave::engine
