#include "engine/operators/sort/sorted_order.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/operators/context.h"
#include "engine/operators/sort/order_code.h"

namespace reweave::engine {
namespace {

/// Stable, and the quickest way to sort a few items.
template <typename Item, typename Less>
void insertion_sort(std::span<Item> items, Less less) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    std::size_t at = i;
    for (; at > 0 && less(item, items[at - 1]); --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

/// Asks for scattered values all at once, and for the bytes of texts from `offset`.
/// Unless it is inlined, g++ finds that it has no effect and drops the call.
[[gnu::always_inline]] inline void prefetch(const Vector& column, Selection rows, std::size_t offset) {
  const std::size_t size = element_size(column.type());
  for (const std::uint32_t row : rows) __builtin_prefetch(column.values<char>() + row * size);
  if (column.type() != Type::text) return;
  for (const std::uint32_t row : rows) __builtin_prefetch(column.values<Text>()[row].view().data() + offset);
}

class RadixSorter {
 public:
  RadixSorter(const Batch& batch, std::span<const SortKey> keys, ExecutionContext& context)
      : batch_(batch), keys_(keys), context_(context), order_(batch.rows) {}

  LargeVector<std::uint32_t> sort() && {
    std::ranges::iota(order_, 0);
    schedule({.first = 0, .count = batch_.rows});
    while (!stretches_.empty()) {
      const Stretch stretch = stretches_.back();
      stretches_.pop_back();
      sort_stretch(stretch);
    }
    context_.charge(uncharged_ + batch_.rows);
    return std::move(order_);
  }

 private:
  static constexpr std::uint32_t few_rows = 6;
  static constexpr std::uint32_t few_entries = 24;
  static constexpr int widest_digit = 11;
  static constexpr std::uint32_t cached_rows = 16'384;
  static constexpr std::size_t fetched_rows = 128;

  /// Places in the order whose rows tie in the keys before `key`, and in the first `depth` codes of that key.
  struct Stretch {
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t key = 0;
    std::uint32_t depth = 0;
  };

  struct [[gnu::packed]] Entry {
    std::uint64_t code;
    std::uint32_t row;
  };

  enum class Coding { number, text, rough };

  std::span<std::uint32_t> rows_of(const Stretch& stretch) { return {order_.data() + stretch.first, stretch.count}; }

  auto row_less(const Stretch& stretch) const {
    return [this, keys = keys_.subspan(stretch.key)](std::uint32_t a, std::uint32_t b) {
      return compare_rows(batch_, a, batch_, b, keys) < 0;
    };
  }

  /// Passes alternate between two buffers, at the places of the rows in the order.
  Entry* buffer(std::size_t side) {
    if (!buffers_[side]) {
      buffers_[side] = std::make_unique_for_overwrite<Entry[]>(batch_.rows);
      prefer_huge_pages(buffers_[side].get(), batch_.rows * sizeof(Entry));
    }
    return buffers_[side].get();
  }

  void charge(std::uint32_t rows) {
    constexpr std::uint64_t worth_reporting = 16'384;
    uncharged_ += rows;
    if (uncharged_ >= worth_reporting) context_.charge(std::exchange(uncharged_, 0));
  }

  void schedule(const Stretch& stretch) {
    if (stretch.count < 2 || stretch.key == keys_.size()) return;
    if (stretch.count <= few_rows) {
      insertion_sort(rows_of(stretch), row_less(stretch));
    } else {
      stretches_.push_back(stretch);
    }
  }

  /// Schedules rows of the current stretch that share `code`.
  void schedule_tie(std::uint32_t first, std::uint32_t count, std::uint64_t code) {
    const bool goes_deeper =
        coding_ == Coding::rough || (coding_ == Coding::text && ((code ^ flip_) & 0xff) > bytes_per_code);
    schedule({.first = first,
              .count = count,
              .key = goes_deeper ? current_.key : current_.key + 1,
              .depth = goes_deeper ? current_.depth + 1 : 0});
  }

  /// Moves the NULLs to their end of `stretch` and schedules them. Returns the rest.
  Stretch set_nulls_aside(Stretch stretch, const Vector& column, bool nulls_first) {
    const std::span rows = rows_of(stretch);
    const auto middle = std::stable_partition(rows.begin(), rows.end(),
                                              [&](std::uint32_t row) { return column.is_null(row) == nulls_first; });
    const auto front = static_cast<std::uint32_t>(middle - rows.begin());
    Stretch nulls{.first = stretch.first, .count = front, .key = stretch.key};
    Stretch values{.first = stretch.first + front, .count = stretch.count - front, .key = stretch.key};
    if (!nulls_first) std::swap(nulls, values);
    ++nulls.key;
    schedule(nulls);
    return values;
  }

  void sort_stretch(Stretch stretch) {
    const SortKey& key = keys_[stretch.key];
    const Vector& column = batch_.columns[key.column];
    if (stretch.depth == 0 && column.nulls() != nullptr) stretch = set_nulls_aside(stretch, column, key.nulls_first);
    current_ = stretch;
    flip_ = key.descending ? UINT64_MAX : 0;
    if (column.type() == Type::integer) {
      sort_by(Coding::number,
              [values = column.values<std::int64_t>()](std::uint32_t row) { return order_code(values[row]); });
    } else if (column.type() == Type::real) {
      sort_by(Coding::number,
              [values = column.values<double>()](std::uint32_t row) { return order_code(values[row]); });
    } else if (column.type() == Type::text && key.collation == Collation::binary) {
      sort_by(Coding::text, [values = column.values<Text>(), known = stretch.depth * bytes_per_code](
                                std::uint32_t row) { return order_code(values[row], known); });
    } else if (stretch.depth == 0) {
      sort_by(Coding::rough, [&](std::uint32_t row) { return rough_order_code(column.at(row), key.collation); });
    } else {
      sort_by_comparing(stretch, column, key);
    }
  }

  void sort_by_comparing(const Stretch& stretch, const Vector& column, const SortKey& key) {
    const std::span rows = rows_of(stretch);
    const auto ties = [&](std::uint32_t row) { return compare_cells(column, rows[0], column, row, key) == 0; };
    charge(stretch.count);
    if (std::all_of(rows.begin(), rows.end(), ties)) {
      schedule({.first = stretch.first, .count = stretch.count, .key = stretch.key + 1});
    } else {
      std::stable_sort(rows.begin(), rows.end(), [this, less = row_less(stretch)](std::uint32_t a, std::uint32_t b) {
        charge(1);
        return less(a, b);
      });
    }
  }

  template <typename CodeOf>
  void sort_by(Coding coding, CodeOf code_of) {
    coding_ = coding;
    const auto entry_of = [code_of, flip = flip_](std::uint32_t row) { return Entry{code_of(row) ^ flip, row}; };
    if (coding == Coding::number && current_.count == batch_.rows && current_.count > few_entries) {
      // No row has moved yet, so the column itself serves as the entries.
      distribute(current_.first, current_.count, entry_of, 0);
      return;
    }
    const std::span rows = rows_of(current_);
    Entry* entries = buffer(0) + current_.first;
    const Vector& column = batch_.columns[keys_[current_.key].column];
    for (std::size_t first = 0; first < rows.size(); first += fetched_rows) {
      const Selection some = rows.subspan(first, std::min(fetched_rows, rows.size() - first));
      if (batch_.rows > cached_rows) prefetch(column, some, current_.depth * bytes_per_code);
      std::transform(some.begin(), some.end(), entries + first, entry_of);
    }
    sort_entries(current_.first, current_.count, 0);
  }

  /// Puts the rows of some entries of one buffer into the order, and schedules their ties.
  void sort_entries(std::uint32_t first, std::uint32_t count, std::size_t side) {
    Entry* entries = buffers_[side].get() + first;
    if (count > few_entries) {
      distribute(first, count, EntryArray{entries}, 1 - side);
      return;
    }
    insertion_sort(std::span(entries, count), [](const Entry& a, const Entry& b) { return a.code < b.code; });
    for (std::uint32_t i = 0; i < count; ++i) order_[first + i] = entries[i].row;
    if (coding_ == Coding::number && current_.key + 1 == keys_.size()) return;
    for (std::uint32_t start = 0, end = 0; start < count; start = end) {
      while (end < count && entries[end].code == entries[start].code) ++end;
      if (end - start > 1) schedule_tie(first + start, end - start, entries[start].code);
    }
  }

  struct EntryArray {
    const Entry* entries;
    Entry operator()(std::uint32_t i) const { return entries[i]; }
  };

  /// Deals entries into buckets by the highest digit in which they differ, and sorts each bucket.
  template <typename EntryAt>
  void distribute(std::uint32_t first, std::uint32_t count, EntryAt entry_at, std::size_t side) {
    charge(count);
    std::uint64_t lowest = UINT64_MAX;
    std::uint64_t highest = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint64_t code = entry_at(i).code;
      lowest = std::min(lowest, code);
      highest = std::max(highest, code);
    }
    const int digit_bits = std::min(static_cast<int>(std::bit_width(count)) - 1, widest_digit);
    const int shift = std::max(static_cast<int>(std::bit_width(highest - lowest)) - digit_bits, 0);
    const auto digit_of = [=](const Entry& entry) { return (entry.code - lowest) >> shift; };

    std::vector<std::uint32_t> ends(((highest - lowest) >> shift) + 1);
    for (std::uint32_t i = 0; i < count; ++i) ++ends[digit_of(entry_at(i))];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), first);
    const auto deal = [&](auto place) {
      for (std::uint32_t i = 0; i < count; ++i) {
        const Entry entry = entry_at(i);
        place(ends[digit_of(entry)]++, entry);
      }
    };
    if (shift == 0) {
      deal([order = order_.data()](std::uint32_t at, const Entry& entry) { order[at] = entry.row; });
    } else {
      deal([entries = buffer(side)](std::uint32_t at, const Entry& entry) { entries[at] = entry; });
    }

    for (std::size_t digit = 0; digit < ends.size(); first = ends[digit++]) {
      const std::uint32_t size = ends[digit] - first;
      if (shift == 0) {
        if (size > 1) schedule_tie(first, size, lowest + digit);
      } else if (size > 0) {
        sort_entries(first, size, side);
      }
    }
  }

  const Batch& batch_;
  std::span<const SortKey> keys_;
  ExecutionContext& context_;
  LargeVector<std::uint32_t> order_;
  /// A list rather than recursion, since equal texts can be very long.
  std::vector<Stretch> stretches_;
  std::array<std::unique_ptr<Entry[]>, 2> buffers_;
  std::uint64_t uncharged_ = 0;

  Stretch current_{};
  Coding coding_ = Coding::number;
  std::uint64_t flip_ = 0;
};

}  // namespace

LargeVector<std::uint32_t> sorted_order(const Batch& batch, std::span<const SortKey> keys, ExecutionContext& context) {
  return RadixSorter(batch, keys, context).sort();
}

}  // namespace reweave::engine
