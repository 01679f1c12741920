#include "engine/storage/columns/coded_column.h"

#include <algorithm>
#include <array>
#include <boost/iterator/counting_iterator.hpp>

#include "engine/data/simd.h"
#include "engine/data/vector_writer.h"

namespace reweave::engine {

CodedColumn::CodedColumn(Codes codes, std::uint32_t code_count, bool has_nulls, std::int64_t base)
    : Column(Type::integer), codes_(std::move(codes)), code_count_(code_count), has_nulls_(has_nulls), base_(base) {}

CodedColumn::CodedColumn(Codes codes, Vector dictionary)
    : Column(dictionary.type()),
      codes_(std::move(codes)),
      code_count_(dictionary.size()),
      has_nulls_(dictionary.is_null(0)),
      dictionary_(std::move(dictionary)) {}

Datum CodedColumn::value_of(std::uint32_t code) const {
  if (dictionary_) return dictionary_->at(code);
  return code < first_value_code() ? Datum{} : Datum::of_integer(base_ + code);
}

std::uint32_t CodedColumn::first_code_from(const Datum& value, bool strictly) const {
  if (!dictionary_ && value.kind() == Datum::Kind::integer) {
    const __int128_t code = __int128_t{value.integer()} - base_ + (strictly ? 1 : 0);
    return static_cast<std::uint32_t>(std::clamp<__int128_t>(code, first_value_code(), code_count_));
  }
  using Code = boost::counting_iterator<std::uint32_t>;
  return *std::partition_point(Code(0), Code(code_count_),
                               [&](std::uint32_t code) { return compare(value_of(code), value) < (strictly ? 1 : 0); });
}

template <typename CodeOf>
Vector CodedColumn::decode(std::uint32_t count, CodeOf code_of) const {
  VectorWriter writer(type(), count);
  if (dictionary_) {
    with_element(type(), [&]<typename Element>(std::type_identity<Element>) {
      const auto* entries = dictionary_->values<Element>();
      auto* out = writer.values<Element>();
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) out[i] = entries[code_of(i)];
    });
  } else {
    vectorised([=, base = base_, out = writer.values<std::int64_t>()] {
      for (std::size_t i = 0; i < count; ++i) out[i] = base + code_of(i);
    });
  }
  if (has_nulls_) {
    vectorised([=, flags = writer.nulls()] {
      for (std::size_t i = 0; i < count; ++i) flags[i] = code_of(i) == 0;
    });
    if (!dictionary_) {
      vectorised([=, flags = writer.nulls(), out = writer.values<std::int64_t>()] {
        for (std::size_t i = 0; i < count; ++i) out[i] = flags[i] != 0 ? 0 : out[i];
      });
    }
  }
  return std::move(writer).finish();
}

Vector CodedColumn::all_values() const {
  return decode(code_count_, [](std::size_t code) { return static_cast<std::uint32_t>(code); });
}

Datum CodedColumn::at(std::uint32_t row) const {
  return value_of(with_codes(row, [](auto codes) -> std::uint32_t { return codes[0]; }));
}

Vector CodedColumn::read(std::uint32_t first, std::uint32_t count) const {
  return with_codes(first, [&](auto codes) { return decode(count, [codes](std::size_t i) { return codes[i]; }); });
}

Vector CodedColumn::gather(std::uint32_t first, Selection rows) const {
  return with_codes(first, [&](auto codes) {
    return decode(static_cast<std::uint32_t>(rows.size()), [codes, rows](std::size_t i) { return codes[rows[i]]; });
  });
}

Bounds CodedColumn::bounds(std::uint32_t first, std::uint32_t count) const {
  return with_codes(first, [&](auto codes) {
    // Less one, NULL's code wraps round to the top and so is not the least.
    const std::uint32_t shift = first_value_code();
    const auto [least, least_shifted, most] = vectorised([=] {
      std::uint32_t low = UINT32_MAX;
      std::uint32_t low_shifted = UINT32_MAX;
      std::uint32_t high = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t code = codes[i];
        low = std::min(low, code);
        low_shifted = std::min(low_shifted, code - shift);
        high = std::max(high, code);
      }
      return std::array{low, low_shifted, high};
    });
    return Bounds{value_of(least_shifted + shift), value_of(most), least < shift};
  });
}

std::size_t CodedColumn::footprint() const {
  const auto bytes_of_codes = []<typename Form>(const Form& codes) -> std::size_t {
    if constexpr (std::is_same_v<Form, Counting>) {
      return 0;
    } else {
      return codes.size() * sizeof(codes[0]);
    }
  };
  return std::visit(bytes_of_codes, codes_) + (dictionary_ ? dictionary_->footprint() : 0);
}

}  // namespace reweave::engine
