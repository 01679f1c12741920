#include "engine/operators/table/key_table.h"

#include <algorithm>

#include "engine/data/error.h"
#include "engine/operators/table/equality.h"

namespace reweave::engine {

namespace {

/// A large batch is taken in steps of this many rows, so that the work space stays in the cache.
constexpr std::uint32_t step_rows = 4096;

/// The largest dense index that is worth its memory. A small one may be sparser, as it stays in the cache.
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
    const auto is_integer = [](const VectorBuilder& column) { return column.type() == Type::integer; };
    if (std::all_of(columns_.begin(), columns_.end(), is_integer)) ranges_.resize(keys.size());
  }
  const std::uint64_t needed = std::uint64_t{size_} + batch.rows;
  const bool grows = needed > capacity_;
  if (grows) {
    constexpr std::uint64_t least_capacity = 8;
    if (needed > INT32_MAX) throw Error(ErrorKind::out_of_memory, "an operator would hold over 2^31 keys in memory");
    std::uint64_t wanted = std::max({needed, std::uint64_t{2} * capacity_, least_capacity});
    // Outgrown arrays stay in the process, so the last steps to the budget are taken as one.
    if (needed <= budget_ && wanted > (size_ == 0 ? budget_ : budget_ / 4)) wanted = budget_;
    capacity_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(wanted, INT32_MAX));
    for (VectorBuilder& column : columns_) column.reserve(capacity_);
  }
  if (ranges_.empty()) {
    hashed_.reserve(capacity_);
    return;
  }
  for (std::size_t i = 0; i < keys.size(); ++i) ranges_[i].take_in(batch.columns[keys[i].column]);
  if (dense_ ? !dense_->covers(ranges_) : grows) choose_index();
}

void KeyTable::choose_index() {
  auto axes = DenseIndex::fit(ranges_, dense_ ? dense_->axes() : std::span<const DenseIndex::Axis>(),
                              most_cells(capacity_, budget_));
  if (axes) {
    hashed_ = {};
    dense_.emplace(std::move(*axes), size_ > 0 ? keys() : Batch());
    return;
  }
  const bool was_dense = dense_.has_value();
  dense_.reset();
  hashed_.reserve(capacity_);
  for (std::uint32_t first = 0; was_dense && first < size_; first += step_rows) {
    tags_.assign(std::min(step_rows, size_ - first), 0);
    const auto count = static_cast<std::uint32_t>(tags_.size());
    for (const VectorBuilder& column : columns_)
      mix_into_tags(column.view().slice(first, count), Collation::binary, tags_.data());
    for (std::uint32_t i = 0; i < count; ++i) hashed_.add(tags_[i], first + i);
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
    dense_->insert(batch, keys, size_, ids, rows_);
    append_keys(batch, keys, rows_);
    return;
  }
  make_tags(batch, keys);
  const std::uint32_t first_new_id = size_;
  hashed_.insert(tags_, first_new_id, ids, rows_);
  append_keys(batch, keys, rows_);
  for (const std::uint32_t& row : misplaced_rows(batch, keys, ids, first_new_id)) {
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
    dense_->find(batch, keys, ids);
  } else {
    make_tags(batch, keys);
    hashed_.find(tags_, ids);
    for (const std::uint32_t row : misplaced_rows(batch, keys, ids, size_)) ids[row] = find_exactly(batch, keys, row);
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
Selection KeyTable::misplaced_rows(const Batch& batch, std::span<const Key> keys, const std::uint32_t* ids,
                                   std::uint32_t first_new_id) {
  // A row that found no id, or that has just made its own, cannot be wrong.
  doubtful_rows_.resize(batch.rows);
  std::uint32_t* doubtful = doubtful_rows_.data();
  std::size_t count = 0;
  for (std::uint32_t row = 0, rows = batch.rows, next_id = first_new_id; row < rows; ++row) {
    const std::uint32_t id = ids[row];
    doubtful[count] = row;
    count += id < next_id;
    next_id += id == next_id;
  }
  rows_.clear();
  for (std::size_t i = 0; i < keys.size() && count > 0; ++i) {
    const Vector& column = batch.columns[keys[i].column];
    ensure(column.type() == columns_[i].type(), "a key has one type");
    with_equality(column, columns_[i].view(), keys[i].collation, [=, this](auto same) {
      for (const std::uint32_t row : Selection(doubtful, count)) {
        if (!same(row, ids[row])) [[unlikely]] {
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
