#include "engine/operators/table/key_table.h"

#include <algorithm>

#include "engine/data/error.h"
#include "engine/operators/table/equality.h"

namespace reweave::engine {

namespace {

/// A large batch is taken in steps of this many rows, so that the work space stays in the cache.
constexpr std::uint32_t step_rows = 4096;

/// The longest range of integers that is worth a cell each. A short one may be sparser, as it stays in the cache.
std::uint64_t most_cells(std::uint64_t capacity, std::uint64_t budget) {
  constexpr std::uint64_t cached_cells = 1 << 18;
  const std::uint64_t worthwhile = std::max(10 * capacity, std::min(128 * capacity, cached_cells));
  return std::min(worthwhile, std::max(budget, capacity) * (TagIndex::bytes_per_key / sizeof(std::uint32_t)));
}

}  // namespace

std::uint64_t KeyTable::bytes_per_key(const Batch& batch, std::span<const Key> keys) {
  std::uint64_t bytes = TagIndex::bytes_per_key;
  for (const Key& key : keys) bytes += element_size(batch.columns[key.column].type()) + 1;
  return bytes;
}

std::uint64_t KeyTable::bytes() const {
  std::uint64_t bytes = size_ * bytes_per_key_;
  for (const VectorBuilder& column : columns_) bytes += column.heap_bytes();
  return bytes;
}

Batch KeyTable::keys() const {
  Batch batch{.rows = size_};
  batch.columns.reserve(columns_.size());
  for (const VectorBuilder& column : columns_) batch.columns.push_back(column.view());
  return batch;
}

void KeyTable::make_room(const Batch& batch, std::span<const Key> keys) {
  if (capacity_ == 0) {
    budget_ = std::min<std::uint64_t>(budget_, INT32_MAX);
    bytes_per_key_ = bytes_per_key(batch, keys);
    columns_.reserve(keys.size());
    for (const Key& key : keys) columns_.emplace_back(batch.columns[key.column].type());
  }
  const std::uint64_t needed = std::uint64_t{size_} + batch.rows;
  const bool grows = needed > capacity_;
  if (grows) {
    constexpr std::uint64_t least_capacity = 8;
    if (needed > INT32_MAX) throw Error(ErrorKind::out_of_memory, "an operator would hold over 2^31 keys in memory");
    const std::uint64_t doubled = std::max({needed, std::uint64_t{2} * capacity_, least_capacity});
    capacity_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(doubled, needed <= budget_ ? budget_ : INT32_MAX));
    for (VectorBuilder& column : columns_) column.reserve(capacity_);
  }
  if (columns_.size() != 1 || columns_[0].type() != Type::integer) {
    hashed_.reserve(capacity_);
    return;
  }
  range_.take_in(batch.columns[keys[0].column]);
  if (dense_ ? !dense_->covers(range_) : grows) choose_index();
}

void KeyTable::choose_index() {
  const std::uint64_t limit = most_cells(capacity_, budget_);
  const std::uint64_t span = range_.span();
  // A range that has grown once will again. Without room for a margin, each batch could cost a new index.
  const std::uint64_t least_margin = size_ == 0 ? 0 : span / 8;
  if (span < limit && 2 * least_margin < limit - span) {
    hashed_ = {};
    dense_.emplace(range_, size_ == 0 ? 0 : std::min(span, limit - span) / 2, columns_[0].view());
    return;
  }
  const bool was_dense = dense_.has_value();
  dense_.reset();
  hashed_.reserve(capacity_);
  for (std::uint32_t first = 0; was_dense && first < size_; first += step_rows) {
    const Key key;
    make_tags(keys().slice(first, std::min(step_rows, size_ - first)), {&key, 1});
    for (std::uint32_t i = 0; i < tags_.size(); ++i) hashed_.add(tags_[i], first + i);
  }
}

void KeyTable::insert(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids) {
  if (batch.rows == 0) return;
  make_room(batch, keys);
  if (batch.rows <= step_rows) {
    insert_step(batch, keys, ids);
    return;
  }
  for (std::uint32_t first = 0; first < batch.rows; first += step_rows) {
    insert_step(batch.slice(first, std::min(step_rows, batch.rows - first)), keys, ids + first);
  }
}

void KeyTable::insert_step(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids) {
  rows_.clear();
  rows_.reserve(batch.rows);
  if (dense_) {
    dense_->insert(batch.columns[keys[0].column], size_, ids, rows_);
    append_keys(batch, keys, rows_);
    return;
  }
  make_tags(batch, keys);
  hashed_.insert(tags_, size_, ids, rows_);
  append_keys(batch, keys, rows_);
  if (rows_.size() == batch.rows) return;
  for (const std::uint32_t& row : misplaced_rows(batch, keys, ids)) {
    ids[row] = find_exactly(batch, keys, row);
    if (ids[row] != no_row) continue;
    ids[row] = size_;
    hashed_.add(tags_[row], size_);
    append_keys(batch, keys, {&row, 1});
  }
}

void KeyTable::find(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids) {
  if (size_ == 0) {
    std::fill_n(ids, batch.rows, no_row);
  } else if (dense_) {
    dense_->find(batch.columns[keys[0].column], ids);
  } else {
    make_tags(batch, keys);
    hashed_.find(tags_, ids);
    for (const std::uint32_t row : misplaced_rows(batch, keys, ids)) ids[row] = find_exactly(batch, keys, row);
  }
}

void KeyTable::append_keys(const Batch& batch, std::span<const Key> keys, Selection rows) {
  if (rows.empty()) return;
  for (std::size_t i = 0; i < keys.size(); ++i) columns_[i].append(batch.columns[keys[i].column], rows);
  size_ += static_cast<std::uint32_t>(rows.size());
}

void KeyTable::make_tags(const Batch& batch, std::span<const Key> keys) {
  tags_.assign(batch.rows, 0);
  for (const Key& key : keys) mix_into_tags(batch.columns[key.column], key.collation, tags_.data());
}

/// The rows that were given the id of another key with the same tag, ascending.
Selection KeyTable::misplaced_rows(const Batch& batch, std::span<const Key> keys, const std::uint32_t* ids) {
  rows_.clear();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Vector& column = batch.columns[keys[i].column];
    ensure(column.type() == columns_[i].type(), "a key has one type");
    with_equality(column, columns_[i].view(), keys[i].collation, [this, ids, rows = batch.rows](auto same) {
      for (std::uint32_t row = 0; row < rows; ++row) {
        if (ids[row] != no_row && !same(row, ids[row])) [[unlikely]] {
          rows_.push_back(std::uint32_t{row});
        }
      }
    });
  }
  std::sort(rows_.begin(), rows_.end());
  return rows_;
}

std::uint32_t KeyTable::find_exactly(const Batch& batch, std::span<const Key> keys, std::uint32_t row) const {
  return hashed_.find_if(tags_[row], [&](std::uint32_t id) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!same_cell(batch.columns[keys[i].column], row, columns_[i].view(), id, keys[i].collation)) return false;
    }
    return true;
  });
}

}  // namespace reweave::engine
