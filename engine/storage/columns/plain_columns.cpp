#include "engine/storage/columns/plain_columns.h"

#include <algorithm>

#include "engine/data/error.h"
#include "engine/data/vector_writer.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {
namespace {

/// Empty if no row is NULL.
using NullFlags = std::vector<std::uint8_t>;

template <typename Number>
class NumberColumn final : public Column {
 public:
  NumberColumn(Type type, std::vector<Number> numbers, NullFlags nulls)
      : Column(type),
        numbers_(std::move(numbers)),
        nulls_(std::move(nulls)),
        all_(type, static_cast<std::uint32_t>(numbers_.size()), numbers_.data(),
             nulls_.empty() ? nullptr : nulls_.data()) {}

  Datum at(std::uint32_t row) const override { return all_.at(row); }
  Vector read(std::uint32_t first, std::uint32_t count) const override { return all_.slice(first, count); }
  Vector gather(std::uint32_t first, Selection rows) const override {
    return all_.slice(first, all_.size() - first).gather(rows);
  }

  Bounds bounds(std::uint32_t first, std::uint32_t count) const override {
    if (!nulls_.empty()) return Column::bounds(first, count);
    const auto [least, most] = std::minmax_element(numbers_.begin() + first, numbers_.begin() + first + count);
    return {at(least - numbers_.begin()), at(most - numbers_.begin())};
  }

  std::size_t footprint() const override { return all_.footprint(); }

 private:
  std::vector<Number> numbers_;
  NullFlags nulls_;
  Vector all_;
};

/// For encodings that make each element on demand. `Self` has `element(row)` and `is_null(row)`.
template <typename Self, typename Element>
class AssembledColumn : public Column {
 public:
  Vector read(std::uint32_t first, std::uint32_t count) const final { return assemble(first, count, Counting{}); }
  Vector gather(std::uint32_t first, Selection rows) const final {
    return assemble(first, static_cast<std::uint32_t>(rows.size()), rows);
  }

 private:
  friend Self;
  AssembledColumn(Type type, bool has_nulls) : Column(type), has_nulls_(has_nulls) {}

  template <typename Rows>
  Vector assemble(std::uint32_t first, std::uint32_t count, Rows rows) const {
    const auto& self = static_cast<const Self&>(*this);
    VectorWriter writer(type(), count);
    auto* out = writer.values<Element>();
    for (std::size_t i = 0; i < count; ++i) out[i] = self.element(first + rows[i]);
    if (has_nulls_) {
      std::uint8_t* flags = writer.nulls();
      for (std::size_t i = 0; i < count; ++i) flags[i] = self.is_null(first + rows[i]);
    }
    return std::move(writer).finish();
  }

  bool has_nulls_;
};

template <typename Offset>
class PackedTextColumn final : public AssembledColumn<PackedTextColumn<Offset>, Text> {
 public:
  /// The texts lie end to end in `bytes`, and each word has the size of one under `size_mask`.
  PackedTextColumn(const std::vector<std::int64_t>& words, std::int64_t size_mask, std::string bytes, NullFlags nulls)
      : AssembledColumn<PackedTextColumn, Text>(Type::text, !nulls.empty()),
        starts_(words.size() + 1),
        bytes_(std::move(bytes)),
        nulls_(std::move(nulls)) {
    for (std::size_t row = 0; row < words.size(); ++row) {
      starts_[row + 1] = starts_[row] + static_cast<Offset>(words[row] & size_mask);
    }
  }

  Text element(std::uint32_t row) const { return Text(view(row)); }
  bool is_null(std::uint32_t row) const { return !nulls_.empty() && nulls_[row] != 0; }

  Datum at(std::uint32_t row) const override { return is_null(row) ? Datum{} : Datum::of_text(view(row)); }
  std::size_t footprint() const override { return starts_.size() * sizeof(Offset) + bytes_.size() + nulls_.size(); }

  std::optional<PackedTexts> packed() const override {
    if constexpr (std::is_same_v<Offset, std::uint32_t>) {
      return PackedTexts{bytes_.data(), starts_.data(), nulls_.empty() ? nullptr : nulls_.data()};
    }
    return std::nullopt;
  }

 private:
  std::string_view view(std::uint32_t row) const {
    return {bytes_.data() + starts_[row], starts_[row + 1] - starts_[row]};
  }

  std::vector<Offset> starts_;
  std::string bytes_;
  NullFlags nulls_;
};

class TaggedColumn final : public AssembledColumn<TaggedColumn, Datum> {
 public:
  TaggedColumn(TaggedValues values, bool has_nulls)
      : AssembledColumn(Type::mixed, has_nulls), values_(std::move(values)) {}

  Datum element(std::uint32_t row) const { return values_.at(row); }
  bool is_null(std::uint32_t row) const { return values_.is_null(row); }

  Datum at(std::uint32_t row) const override { return values_.at(row); }
  std::size_t footprint() const override { return values_.footprint(); }

 private:
  TaggedValues values_;
};

}  // namespace

void TaggedValues::reserve_like(const TaggedValues& model, std::uint32_t rows) {
  constexpr double margin = 1.125;
  constexpr double most_guessed = 1 << 30;
  kinds_.reserve(rows);
  words_.reserve(rows);
  const double bytes = margin * rows * static_cast<double>(model.bytes_.size()) / std::max(model.size(), 1U);
  bytes_.reserve(static_cast<std::size_t>(std::min(bytes, most_guessed)));
}

std::int64_t TaggedValues::append_bytes(std::string_view bytes) {
  constexpr std::size_t most_bytes = std::size_t{1} << (63 - size_bits);
  if (bytes_.size() >= most_bytes || bytes.size() > size_mask) {
    throw Error(ErrorKind::unsupported, "a column holds more than 8 GiB of text");
  }
  const auto word = static_cast<std::int64_t>(bytes_.size() << size_bits | bytes.size());
  bytes_.append(bytes);
  return word;
}

std::unique_ptr<Column> TaggedValues::into_column(Type type, bool has_nulls) && {
  if (bytes_.size() < bytes_.capacity() / 4 * 3) bytes_.shrink_to_fit();
  if (type == Type::mixed) return std::make_unique<TaggedColumn>(std::move(*this), has_nulls);
  NullFlags nulls;
  if (has_nulls) {
    nulls = std::move(kinds_);
    for (std::uint8_t& flag : nulls) flag = static_cast<Datum::Kind>(flag) == Datum::Kind::null;
  }
  if (type == Type::integer) {
    return std::make_unique<NumberColumn<std::int64_t>>(type, std::move(words_), std::move(nulls));
  }
  if (type == Type::real) {
    std::vector<double> reals(words_.size());
    std::transform(words_.begin(), words_.end(), reals.begin(),
                   [](std::int64_t bits) { return std::bit_cast<double>(bits); });
    return std::make_unique<NumberColumn<double>>(type, std::move(reals), std::move(nulls));
  }
  if (bytes_.size() <= UINT32_MAX) {
    return std::make_unique<PackedTextColumn<std::uint32_t>>(words_, size_mask, std::move(bytes_), std::move(nulls));
  }
  return std::make_unique<PackedTextColumn<std::uint64_t>>(words_, size_mask, std::move(bytes_), std::move(nulls));
}

}  // namespace reweave::engine
