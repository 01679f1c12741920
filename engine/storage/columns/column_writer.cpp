#include "engine/storage/columns/column_writer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "engine/data/hash.h"
#include "engine/data/vector_writer.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {
namespace {

std::uint64_t hash_of_row(const TaggedValues& values, std::uint32_t row) {
  if (values.kind(row) < Datum::Kind::text) return hash_integer(values.word(row));
  const std::string_view bytes = values.at(row).bytes();
  return XXH3_64bits(bytes.data(), bytes.size());
}

/// Stricter than equality: 1 differs from 1.0, and 0.0 from -0.0.
bool are_identical(const TaggedValues& values, std::uint32_t a, std::uint32_t b) {
  if (values.kind(a) != values.kind(b)) return false;
  return values.kind(a) < Datum::Kind::text ? values.word(a) == values.word(b)
                                            : values.at(a).bytes() == values.at(b).bytes();
}

/// HyperLogLog (Flajolet and others, 2007), good to about 2%. Few rows are counted outright.
double estimate_distinct(const TaggedValues& values) {
  constexpr int index_bits = 12;
  constexpr std::size_t registers = std::size_t{1} << index_bits;
  if (values.size() < registers) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(values.size());
    for (std::uint32_t row = 0; row < values.size(); ++row) {
      if (!values.is_null(row)) hashes.push_back(hash_of_row(values, row));
    }
    std::sort(hashes.begin(), hashes.end());
    return static_cast<double>(std::unique(hashes.begin(), hashes.end()) - hashes.begin());
  }
  std::vector<std::uint8_t> ranks(registers);
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) continue;
    const std::uint64_t hash = hash_of_row(values, row);
    const auto rank = static_cast<std::uint8_t>(std::countl_zero(hash | (registers - 1)) + 1);
    if (rank > ranks[hash % registers]) ranks[hash % registers] = rank;
  }
  double harmonic = 0;
  for (const std::uint8_t rank : ranks) harmonic += std::ldexp(1, -rank);
  const double estimate = 0.7211 * registers * registers / harmonic;
  const auto unused = static_cast<double>(std::count(ranks.begin(), ranks.end(), 0));
  return std::round(estimate < 2.5 * registers && unused > 0 ? registers * std::log(registers / unused) : estimate);
}

template <typename CodeOf>
Codes narrowest_codes(std::uint32_t rows, std::uint32_t code_count, CodeOf code_of) {
  const auto fill = [&]<typename Code>(std::vector<Code> codes) -> Codes {
    codes.resize(rows);
    for (std::uint32_t row = 0; row < rows; ++row) codes[row] = static_cast<Code>(code_of(row));
    return codes;
  };
  if (code_count <= UINT8_MAX + 1) return fill(std::vector<std::uint8_t>());
  return code_count <= UINT16_MAX + 1 ? fill(std::vector<std::uint16_t>()) : fill(std::vector<std::uint32_t>());
}

/// Null if the integers span more than 32 bits.
std::unique_ptr<Column> code_by_distance(const TaggedValues& values, bool has_nulls) {
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;
  bool counts_up = !has_nulls;
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    if (has_nulls && values.is_null(row)) continue;
    least = std::min(least, values.word(row));
    most = std::max(most, values.word(row));
    counts_up &= static_cast<std::uint64_t>(values.word(row)) - static_cast<std::uint64_t>(values.word(0)) == row;
  }
  if (least > most) least = most = 0;
  if (least == INT64_MIN || __int128_t{most} - least >= UINT32_MAX - 1) return nullptr;
  const std::int64_t base = has_nulls ? least - 1 : least;
  const auto code_count = static_cast<std::uint32_t>(most - base + 1);
  const auto code_of = [&](std::uint32_t row) {
    return has_nulls && values.is_null(row) ? 0 : values.word(row) - base;
  };
  Codes codes = counts_up ? Counting{} : narrowest_codes(values.size(), code_count, code_of);
  return std::make_unique<CodedColumn>(std::move(codes), code_count, has_nulls, base);
}

/// Numbers the different values of a column in order of appearance.
class ValueNumbering {
 public:
  ValueNumbering(const TaggedValues& values, std::uint32_t most_values)
      : values_(values), most_values_(most_values), slots_(std::bit_ceil(most_values + 1) * std::size_t{2}, unused) {}

  /// Nothing if it would be one too many.
  std::optional<std::uint16_t> number_of(std::uint32_t row) {
    for (std::uint64_t slot = hash_of_row(values_, row);; ++slot) {
      std::uint32_t& number = slots_[slot & (slots_.size() - 1)];
      if (number == unused) {
        if (first_rows_.size() == most_values_) return std::nullopt;
        number = static_cast<std::uint32_t>(first_rows_.size());
        first_rows_.push_back(row);
      }
      if (are_identical(values_, first_rows_[number], row)) return static_cast<std::uint16_t>(number);
    }
  }

  /// Where each value first appears.
  const std::vector<std::uint32_t>& first_rows() const { return first_rows_; }

 private:
  static constexpr std::uint32_t unused = UINT32_MAX;

  const TaggedValues& values_;
  std::uint32_t most_values_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> first_rows_;
};

/// Null unless values repeat enough for a dictionary to save memory, and no two of them are equal yet different.
std::unique_ptr<Column> code_by_dictionary(const TaggedValues& values, Type type) {
  const std::uint32_t most_values = std::min<std::uint32_t>(values.size() / 2, UINT16_MAX + 1);
  if (most_values == 0) return nullptr;
  ValueNumbering numbering(values, most_values);
  std::vector<std::uint16_t> numbers;
  numbers.reserve(values.size());
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    const std::optional<std::uint16_t> number = numbering.number_of(row);
    if (!number) return nullptr;
    numbers.push_back(*number);
  }

  std::vector<std::uint32_t> sorted = numbering.first_rows();
  const auto order = [&](std::uint32_t a, std::uint32_t b) { return compare(values.at(a), values.at(b)); };
  std::sort(sorted.begin(), sorted.end(), [&](std::uint32_t a, std::uint32_t b) { return order(a, b) < 0; });
  const auto count = static_cast<std::uint32_t>(sorted.size());
  VectorWriter dictionary(type, count);
  std::vector<std::uint16_t> code_of_number(count);
  for (std::uint32_t code = 0; code < count; ++code) {
    if (code > 0 && order(sorted[code - 1], sorted[code]) == 0) return nullptr;
    dictionary.set(code, values.at(sorted[code]));
    code_of_number[numbers[sorted[code]]] = static_cast<std::uint16_t>(code);
  }
  Codes codes = narrowest_codes(values.size(), count, [&](std::uint32_t row) { return code_of_number[numbers[row]]; });
  return std::make_unique<CodedColumn>(std::move(codes), std::move(dictionary).finish());
}

bool ascends(const TaggedValues& values, bool only_integers) {
  for (std::uint32_t row = 1; row < values.size(); ++row) {
    if (only_integers ? values.word(row - 1) > values.word(row) : compare(values.at(row - 1), values.at(row)) > 0) {
      return false;
    }
  }
  return true;
}

}  // namespace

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

StoredColumn ColumnWriter::finish(Type usual_type) && {
  const Type type = narrowest_type(usual_type);
  const std::uint32_t row_count = rows();
  const bool has_nulls = (kinds_seen_ & bit_of(Datum::Kind::null)) != 0;
  ColumnStatistics statistics{.ascending = ascends(values_, type == Type::integer && !has_nulls)};
  for (std::uint32_t row = 0; has_nulls && row < row_count; ++row) statistics.nulls += values_.is_null(row) ? 1 : 0;

  std::unique_ptr<Column> column = type == Type::integer ? code_by_distance(values_, has_nulls) : nullptr;
  const bool needs_dictionary = !column;
  if (needs_dictionary) column = code_by_dictionary(values_, type);
  statistics.distinct = row_count - statistics.nulls;
  if (column) {
    const std::uint32_t codes = column->coded()->code_count() - column->coded()->first_value_code();
    statistics.distinct = std::min<double>(statistics.distinct, codes);
  }
  if (!column || (!needs_dictionary && column->footprint() > 0)) {
    statistics.distinct = std::min(statistics.distinct, estimate_distinct(values_));
  }
  if (!column) column = std::move(values_).into_column(type, has_nulls);
  values_ = {};

  if (row_count > 0) {
    const Bounds bounds = column->bounds(0, row_count);
    statistics.min = Value(bounds.min);
    statistics.max = Value(bounds.max);
  }
  return {std::move(column), std::move(statistics)};
}

}  // namespace reweave::engine
