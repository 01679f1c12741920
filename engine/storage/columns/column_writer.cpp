#include "engine/storage/columns/column_writer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/data/vector_writer.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {
namespace {

/// HyperLogLog (Flajolet and others, 2007): good to about 2% when there are many more values than registers.
double estimate_distinct(const TaggedValues& values) {
  constexpr std::size_t registers = 4096;
  std::vector<std::uint8_t> ranks(registers);
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    const std::uint64_t hash = hash_identity(values.at(row));
    const auto rank = static_cast<std::uint8_t>(std::countl_zero(hash | (registers - 1)) + 1);
    if (rank > ranks[hash % registers]) ranks[hash % registers] = rank;
  }
  double harmonic = 0;
  for (const std::uint8_t rank : ranks) harmonic += std::ldexp(1, -rank);
  return std::round(0.7211 * registers * registers / harmonic);
}

template <typename CodeOf>
Codes narrowest_codes(std::uint32_t rows, std::uint32_t code_count, CodeOf code_of) {
  std::uint32_t counted = 0;
  while (counted < rows && code_of(counted) == counted) ++counted;
  if (counted == rows) return Counting{};
  const auto fill = [&]<typename Code>(std::vector<Code> codes) -> Codes {
    codes.resize(rows);
    for (std::uint32_t row = 0; row < rows; ++row) codes[row] = static_cast<Code>(code_of(row));
    return codes;
  };
  if (code_count <= UINT8_MAX + 1) return fill(std::vector<std::uint8_t>());
  return code_count <= UINT16_MAX + 1 ? fill(std::vector<std::uint16_t>()) : fill(std::vector<std::uint32_t>());
}

/// Row `i` holds the integer at `entries[i]` in `values`. Null if the integers span more than 32 bits.
template <typename Entries>
std::unique_ptr<Column> code_by_distance(const TaggedValues& values, Entries entries, std::uint32_t rows,
                                         bool has_nulls) {
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;
  for (std::uint32_t entry = 0; entry < values.size(); ++entry) {
    if (has_nulls && values.is_null(entry)) continue;
    least = std::min(least, values.word(entry));
    most = std::max(most, values.word(entry));
  }
  if (least > most) least = most = 0;
  if (least == INT64_MIN || __int128_t{most} - least >= UINT32_MAX - 1) return nullptr;
  const std::int64_t base = has_nulls ? least - 1 : least;
  const auto code_count = static_cast<std::uint32_t>(most - base + 1);
  Codes codes = narrowest_codes(rows, code_count, [&](std::uint32_t row) {
    return has_nulls && values.is_null(entries[row]) ? 0 : values.word(entries[row]) - base;
  });
  return std::make_unique<CodedColumn>(std::move(codes), code_count, has_nulls, base);
}

/// Null if two of the values are equal yet different, since codes must order as values do.
std::unique_ptr<Column> code_by_dictionary(const TaggedValues& values, const std::vector<std::uint16_t>& numbers,
                                           Type type) {
  std::vector<std::uint16_t> sorted(values.size());
  std::ranges::iota(sorted, 0);
  const auto order = [&](std::uint16_t a, std::uint16_t b) { return compare(values.at(a), values.at(b)); };
  std::sort(sorted.begin(), sorted.end(), [&](std::uint16_t a, std::uint16_t b) { return order(a, b) < 0; });
  VectorWriter dictionary(type, values.size());
  std::vector<std::uint16_t> code_of_number(values.size());
  for (std::uint32_t code = 0; code < values.size(); ++code) {
    if (code > 0 && order(sorted[code - 1], sorted[code]) == 0) return nullptr;
    dictionary.set(code, values.at(sorted[code]));
    code_of_number[sorted[code]] = static_cast<std::uint16_t>(code);
  }
  Codes codes = narrowest_codes(static_cast<std::uint32_t>(numbers.size()), values.size(),
                                [&](std::uint32_t row) { return code_of_number[numbers[row]]; });
  return std::make_unique<CodedColumn>(std::move(codes), std::move(dictionary).finish());
}

bool ascends(const Column& column, std::uint32_t rows) {
  const auto holds_for_neighbours = [rows](auto in_order) {
    std::uint32_t row = 1;
    while (row < rows && in_order(row - 1, row)) ++row;
    return row >= rows;
  };
  if (const CodedColumn* coded = column.coded()) {
    return coded->with_codes(0, [&](auto codes) {
      return holds_for_neighbours([&](std::uint32_t a, std::uint32_t b) { return codes[a] <= codes[b]; });
    });
  }
  return holds_for_neighbours(
      [&](std::uint32_t a, std::uint32_t b) { return compare(column.at(a), column.at(b)) <= 0; });
}

}  // namespace

void ColumnWriter::number_values() {
  if (numbering_->number_all(values_, numbers_)) {
    values_.clear();
  } else {
    stop_numbering();
  }
}

void ColumnWriter::stop_numbering() {
  TaggedValues all;
  all.reserve_like(numbering_->values(), expected_rows_);
  for (const std::uint16_t number : numbers_) all.append(numbering_->values().at(number));
  for (std::uint32_t row = 0; row < values_.size(); ++row) all.append(values_.at(row));
  values_ = std::move(all);
  numbering_.reset();
  numbers_ = std::vector<std::uint16_t>();
}

Type ColumnWriter::narrowest_type(Type usual_type) const {
  switch (kinds_seen_ & ~bit_of(Datum::Kind::null)) {
    case 0:
      return usual_type;
    case bit_of(Datum::Kind::integer):
      return Type::integer;
    case bit_of(Datum::Kind::real):
      return Type::real;
    case bit_of(Datum::Kind::text):
      return Type::text;
    default:
      return Type::mixed;
  }
}

std::unique_ptr<Column> ColumnWriter::encode(Type type) {
  const bool has_nulls = statistics_.nulls > 0;
  std::unique_ptr<Column> column;
  if (numbering_) {
    const TaggedValues& different = numbering_->values();
    if (type == Type::integer) column = code_by_distance(different, numbers_.data(), rows(), has_nulls);
    if (!column && rows() > 0 && different.size() <= rows() / 2) column = code_by_dictionary(different, numbers_, type);
    if (!column) stop_numbering();
  } else if (type == Type::integer) {
    column = code_by_distance(values_, Counting{}, rows(), has_nulls);
  }
  return column ? std::move(column) : std::move(values_).into_column(type, has_nulls);
}

StoredColumn ColumnWriter::finish(Type usual_type) && {
  const std::uint32_t row_count = rows();
  if (numbering_) number_values();
  statistics_.distinct = numbering_ ? numbering_->values().size() - (statistics_.nulls > 0 ? 1 : 0)
                                    : std::min<double>(estimate_distinct(values_), row_count - statistics_.nulls);
  StoredColumn stored{encode(narrowest_type(usual_type)), std::move(statistics_)};
  *this = ColumnWriter(0);
  stored.statistics.ascending = ascends(*stored.values, row_count);
  if (row_count > 0) {
    const Bounds bounds = stored.values->bounds(0, row_count);
    stored.statistics.min = Value(bounds.min);
    stored.statistics.max = Value(bounds.max);
  }
  return stored;
}

}  // namespace reweave::engine
