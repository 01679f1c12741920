#include "engine/storage/table_store.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/data/error.h"
#include "engine/data/hash.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {
namespace {

Type usual_type_of(Affinity affinity) {
  if (affinity == Affinity::text) return Type::text;
  return affinity == Affinity::real ? Type::real : Type::integer;
}

/// A radix sort, a byte at a time.
void sort_by_codes(const CodedColumn& column, bool descending, std::vector<std::uint32_t>& rows) {
  const std::uint32_t last_code = column.code_count() - 1;
  std::vector<std::uint64_t> entries(rows.size());
  column.with_codes(0, [&](auto codes) {
    std::transform(rows.begin(), rows.end(), entries.begin(), [&](std::uint32_t row) {
      return std::uint64_t{descending ? last_code - codes[row] : codes[row]} << 32 | row;
    });
  });
  std::vector<std::uint64_t> sorted(rows.size());
  for (int shift = 32; shift < 32 + std::bit_width(last_code); shift += 8) {
    std::uint32_t starts[257] = {};
    for (const std::uint64_t entry : entries) ++starts[(entry >> shift & 0xff) + 1];
    std::partial_sum(std::begin(starts), std::end(starts), starts);
    for (const std::uint64_t entry : entries) sorted[starts[entry >> shift & 0xff]++] = entry;
    entries.swap(sorted);
  }
  std::copy(entries.begin(), entries.end(), rows.begin());
}

/// Rows with equal keys keep their order.
void sort_by_key(const Column& column, const SortKey& key, std::vector<std::uint32_t>& rows) {
  if (column.coded() != nullptr && column.orders_in_binary(key.collation)) {
    sort_by_codes(*column.coded(), key.descending, rows);
    return;
  }
  using Entry = std::pair<Datum, std::uint32_t>;
  std::vector<Entry> entries;
  entries.reserve(rows.size());
  for (const std::uint32_t row : rows) entries.emplace_back(column.at(row), row);
  std::stable_sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
    const int order = compare(a.first, b.first, key.collation);
    return key.descending ? order > 0 : order < 0;
  });
  std::transform(entries.begin(), entries.end(), rows.begin(), [](const Entry& entry) { return entry.second; });
}

}  // namespace

RowOrder::RowOrder(std::vector<std::uint32_t> sorted_rows, std::size_t columns) : keys(columns) {
  if (!std::is_sorted(sorted_rows.begin(), sorted_rows.end())) rows = std::move(sorted_rows);
}

std::size_t RowOrder::footprint() const {
  std::size_t bytes = rows.size() * sizeof(std::uint32_t);
  for (const auto& key : keys) bytes += key ? key->footprint() : 0;
  return bytes;
}

TableStore::TableStore(TableSchema schema, std::uint32_t rows, ColumnSource source)
    : schema_(std::move(schema)),
      rows_(rows),
      source_(std::move(source)),
      columns_(schema_.columns.size()),
      index_orders_(schema_.indexes.size()) {}

void TableStore::load(std::span<const ColumnIndex> columns) {
  std::vector<ColumnIndex> missing;
  for (const ColumnIndex column : columns) {
    ensure(column < columns_.size(), "a column to load is in the table");
    if (!columns_[column].values) missing.push_back(column);
  }
  if (missing.empty()) return;
  std::sort(missing.begin(), missing.end());
  missing.erase(std::unique(missing.begin(), missing.end()), missing.end());

  const LoadTimer::Interval loading(*timer_);
  std::vector<ColumnWriter> writers;
  writers.reserve(missing.size());
  for (std::size_t i = 0; i < missing.size(); ++i) writers.emplace_back(rows_);
  source_(missing, writers);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (writers[i].rows() != rows_) {
      throw Error(ErrorKind::bad_input, std::format("table {} is damaged, or changed while it was read", schema_.name));
    }
    columns_[missing[i]] = std::move(writers[i]).finish(usual_type_of(schema_.columns[missing[i]].affinity));
  }
}

const StoredColumn& TableStore::column(ColumnIndex column) {
  load({&column, 1});
  return columns_[column];
}

const Vector& TableStore::sample(ColumnIndex index) {
  constexpr std::uint32_t most_rows = 1024;
  if (const auto known = samples_.find(index); known != samples_.end()) return known->second;
  // One row from anywhere in each equal stretch, since a fixed stride could keep step with a pattern in the data.
  std::vector<std::uint32_t> rows(std::min(rows_, most_rows));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t first = i * rows_ / rows.size();
    const std::size_t end = (i + 1) * rows_ / rows.size();
    rows[i] = static_cast<std::uint32_t>(first + hash_integer(static_cast<std::int64_t>(i)) % (end - first));
  }
  return samples_[index] = column(index).values->gather(0, rows);
}

std::shared_ptr<RowOrder> TableStore::order_of(std::uint32_t index) {
  if (index_orders_[index]) return index_orders_[index];
  const LoadTimer::Interval loading(*timer_);
  const std::vector<SortKey>& keys = schema_.indexes[index].keys;
  std::vector<std::uint32_t> rows(rows_);
  std::ranges::iota(rows, 0);
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) sort_by_key(*column(key->column).values, *key, rows);
  index_orders_[index] = std::make_shared<RowOrder>(std::move(rows), columns_.size());
  return index_orders_[index];
}

std::size_t TableStore::footprint() const {
  std::size_t bytes = 0;
  for (const StoredColumn& column : columns_) bytes += column.values ? column.values->footprint() : 0;
  for (const auto& order : index_orders_) bytes += order ? order->footprint() : 0;
  return bytes;
}

}  // namespace reweave::engine
