#include "engine/operators/scan/seek.h"

#include <algorithm>

#include "engine/operators/gallop.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {
namespace {

/// The first position of `range` for which `is_before` is false.
template <typename IsBefore>
std::uint32_t bisect(RowRange range, IsBefore is_before) {
  if (range.empty()) return range.first;
  std::uint32_t first = range.first;
  for (std::uint32_t size = range.size(); size > 1; size -= size / 2) {
    first += is_before(first + size / 2 - 1) ? size / 2 : 0;
  }
  return is_before(first) ? first + 1 : first;
}

/// A place among the values of a key: just below `value`, or just above it.
struct Cut {
  Datum value;
  bool above = false;
};

/// The part of `range` whose keys lie between two cuts.
RowRange between_cuts(const Column& column, const SortKey& key, RowRange range, const Cut& low,
                      const std::optional<Cut>& high) {
  const auto search = [&](auto is_below_low, auto is_below_high) {
    if (key.descending) {
      range.first = bisect(range, [&](std::uint32_t row) { return !is_below_high(row); });
      range.end = gallop(range.first, range.end, [&](std::uint32_t row) { return !is_below_low(row); });
    } else {
      range.first = bisect(range, is_below_low);
      range.end = gallop(range.first, range.end, is_below_high);
    }
    return range;
  };
  const CodedColumn* coded = column.coded();
  if (coded == nullptr || !column.orders_in_binary(key.collation)) {
    const auto is_below = [&](std::uint32_t row, const Cut& cut) {
      return compare(column.at(row), cut.value, key.collation) < (cut.above ? 1 : 0);
    };
    return search([&](std::uint32_t row) { return is_below(row, low); },
                  [&](std::uint32_t row) { return !high || is_below(row, *high); });
  }
  const std::uint32_t low_code = coded->first_code_from(low.value, low.above);
  const std::uint32_t high_code = high ? coded->first_code_from(high->value, high->above) : coded->code_count();
  return coded->with_codes(0, [&](auto codes) {
    return search([&](std::uint32_t row) { return codes[row] < low_code; },
                  [&](std::uint32_t row) { return codes[row] < high_code; });
  });
}

}  // namespace

RowRange find_range(const Seek& seek, const std::vector<SortKey>& keys, const AccessPath& path, RowRange within,
                    Parameters parameters) {
  const auto narrow = [&](const SortKey& key, const Cut& low, const std::optional<Cut>& high) {
    within = between_cuts(*path.column(key.column).in_place(), key, within, low, high);
  };
  for (std::size_t i = 0; i < seek.prefix.size() && !within.empty(); ++i) {
    const Value value = evaluate_scalar(seek.prefix[i], parameters);
    if (value.is_null()) return {};
    narrow(keys[i], {value.datum(), false}, Cut{value.datum(), true});
  }
  if (within.empty() || (!seek.lowest && !seek.highest)) return within;

  const Value lowest = seek.lowest ? evaluate_scalar(seek.lowest->value, parameters) : Value();
  const Value highest = seek.highest ? evaluate_scalar(seek.highest->value, parameters) : Value();
  if ((seek.lowest && lowest.is_null()) || (seek.highest && highest.is_null())) return {};
  // With no lower bound, the cut lies just above NULL.
  narrow(keys[seek.prefix.size()], {lowest.datum(), !seek.lowest || !seek.lowest->inclusive},
         seek.highest ? std::optional(Cut{highest.datum(), seek.highest->inclusive}) : std::nullopt);
  return within;
}

}  // namespace reweave::engine
