#include "engine/operators/bitmap.h"

#include <algorithm>
#include <numeric>

namespace reweave::engine {
namespace {

constexpr std::uint64_t bloom_bits_per_key = 16;

/// Zeroing this many bits costs about what hashing a key does.
constexpr std::uint64_t most_exact_bits_per_key = 4096;

std::uint64_t distance_from(std::int64_t lowest, std::int64_t value) {
  return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(lowest);
}

std::uint64_t bloom_word(std::uint64_t hash, std::uint64_t words) { return ((hash >> 32) * words) >> 32; }

std::uint64_t bloom_bits(std::uint64_t hash) {
  constexpr std::uint64_t one = 1;
  return one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63);
}

}  // namespace

Bitmap::Bitmap(std::vector<Batch> keys, std::vector<Column> columns, std::uint64_t spare_bytes)
    : keys_(std::move(keys)), columns_(std::move(columns)), spare_bytes_(spare_bytes), extents_(columns_.size()) {
  std::erase_if(keys_, [](const Batch& batch) { return batch.rows == 0; });
  if (keys_.empty()) form_ = Form::nothing;
  if (keys_.empty() || columns_.empty()) return;

  std::uint64_t rows = 0;
  for (const Batch& batch : keys_) {
    measure(batch);
    rows += batch.rows;
  }
  const std::uint64_t span =
      extents_[0].lowest <= extents_[0].highest ? distance_from(extents_[0].lowest, extents_[0].highest) : UINT64_MAX;
  const bool is_affordable = span / 8 < std::max(4 * rows, spare_bytes) && span < most_exact_bits_per_key * rows;
  if (columns_.size() == 1 && keys_[0].columns[0].type() == Type::integer && is_affordable) {
    form_ = Form::exact;
    // One more bit, which stays clear, stands for every value out of range.
    words_.resize((span + 1) / 64 + 1);
    for (const Batch& batch : keys_) set_exact_bits(batch.columns[0]);
  } else {
    form_ = Form::bloom;
    words_.resize(rows * bloom_bits_per_key / 64 + 1);
    for (const Batch& batch : keys_) set_bloom_bits(batch);
  }
}

void Bitmap::measure(const Batch& keys) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Vector& column = keys.columns[i];
    Extent extent = extents_[i];
    if (column.type() != Type::integer) {
      extent = {.lowest = INT64_MIN, .highest = INT64_MAX};
    } else {
      for (std::uint32_t row = 0; row < keys.rows; ++row) {
        if (column.is_null(row)) {
          extent.passes_null = columns_[i].nulls_match;
        } else {
          extent.lowest = std::min(extent.lowest, column.values<std::int64_t>()[row]);
          extent.highest = std::max(extent.highest, column.values<std::int64_t>()[row]);
        }
      }
    }
    extents_[i] = extent;
  }
}

void Bitmap::set_exact_bits(const Vector& column) {
  const std::int64_t lowest = extents_[0].lowest;
  for (std::uint32_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) continue;
    const std::uint64_t bit = distance_from(lowest, column.values<std::int64_t>()[row]);
    words_[bit / 64] |= std::uint64_t{1} << (bit % 64);
  }
}

void Bitmap::set_bloom_bits(const Batch& keys) {
  constexpr std::uint32_t step = 1024;
  std::vector<std::uint64_t> hashes;
  for (std::uint32_t first = 0; first < keys.rows; first += step) {
    hashes.resize(std::min(step, keys.rows - first));
    hash(keys.slice(first, static_cast<std::uint32_t>(hashes.size())).columns, hashes.data());
    for (const std::uint64_t hash : hashes) words_[bloom_word(hash, words_.size())] |= bloom_bits(hash);
  }
}

void Bitmap::hash(std::span<const Vector> keys, std::uint64_t* hashes) const {
  hash_column(keys[0], columns_[0].collation, hashes);
  for (std::size_t i = 1; i < keys.size(); ++i) mix_in_column(keys[i], columns_[i].collation, hashes);
}

std::shared_ptr<const Bitmap> Bitmap::unite(std::span<const std::shared_ptr<const Bitmap>> parts) {
  std::vector<Batch> keys;
  std::shared_ptr<const Bitmap> last;
  std::uint64_t spare_bytes = 0;
  for (const auto& part : parts) {
    if (!part || part->passes_nothing()) continue;
    if (part->passes_everything()) return part;
    keys.insert(keys.end(), part->keys_.begin(), part->keys_.end());
    spare_bytes = std::max(spare_bytes, part->spare_bytes_);
    last = part;
  }
  if (last && keys.size() == last->keys_.size()) return last;
  return std::make_shared<Bitmap>(std::move(keys), last ? last->columns_ : std::vector<Column>(), spare_bytes);
}

bool Bitmap::may_pass(std::size_t column, std::int64_t lowest, std::int64_t highest) const {
  if (passes_everything() || passes_nothing()) return passes_everything();
  const Extent& extent = extents_[column];
  return extent.passes_null || (lowest <= extent.highest && highest >= extent.lowest);
}

template <typename RowOf>
std::uint32_t Bitmap::narrow_exactly(const Vector& column, std::uint32_t count, RowOf row_of,
                                     std::uint32_t* kept) const {
  const auto [lowest, highest, passes_null] = extents_[0];
  const auto is_set = [lowest, outside = distance_from(lowest, highest) + 1, words = words_.data(),
                       values = column.values<std::int64_t>()](std::uint32_t row) {
    const std::uint64_t bit = std::min(distance_from(lowest, values[row]), outside);
    return (words[bit / 64] >> (bit % 64) & 1) != 0;
  };
  const auto keep_if = [&](auto passes) {
    std::size_t size = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t row = row_of(i);
      kept[size] = row;
      size += passes(row);
    }
    return static_cast<std::uint32_t>(size);
  };
  const std::uint8_t* nulls = column.nulls();
  if (nulls == nullptr) return keep_if(is_set);
  return keep_if([&](std::uint32_t row) { return nulls[row] != 0 ? passes_null : is_set(row); });
}

template <typename RowOf>
std::uint32_t Bitmap::narrow_by_hash(std::span<const Vector> keys, RowOf row_of, std::uint32_t* kept) const {
  const std::uint32_t count = keys[0].size();
  const auto hashes = std::make_unique_for_overwrite<std::uint64_t[]>(count);
  hash(keys, hashes.get());
  const std::span words(words_);
  std::uint32_t size = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    kept[size] = row_of(i);
    size += (bloom_bits(hashes[i]) & ~words[bloom_word(hashes[i], words.size())]) == 0;
  }
  return size;
}

std::uint32_t Bitmap::narrow(std::span<const Vector> keys, Selection rows, std::uint32_t* kept) const {
  const auto count = static_cast<std::uint32_t>(rows.size());
  const auto row_of = [rows](std::uint32_t i) { return rows[i]; };
  if (passes_nothing()) return 0;
  if (form_ == Form::exact) return narrow_exactly(keys[0], count, row_of, kept);
  if (passes_everything()) {
    if (kept != rows.data()) std::copy(rows.begin(), rows.end(), kept);
    return count;
  }
  std::vector<Vector> selected;
  selected.reserve(keys.size());
  for (const Vector& column : keys) selected.push_back(column.gather(rows));
  return narrow_by_hash(selected, row_of, kept);
}

std::uint32_t Bitmap::narrow(std::span<const Vector> keys, std::uint32_t* kept) const {
  const std::uint32_t count = keys[0].size();
  const auto row_of = [](std::uint32_t i) { return i; };
  if (passes_nothing()) return 0;
  if (form_ == Form::exact) return narrow_exactly(keys[0], count, row_of, kept);
  if (form_ == Form::bloom) return narrow_by_hash(keys, row_of, kept);
  std::iota(kept, kept + count, 0);
  return count;
}

}  // namespace reweave::engine
