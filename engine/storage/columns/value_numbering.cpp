#include "engine/storage/columns/value_numbering.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "engine/data/hash.h"

namespace reweave::engine {

std::uint64_t hash_identity(const Datum& datum) {
  if (datum.has_bytes()) return XXH3_64bits(datum.bytes().data(), datum.bytes().size());
  return hash_integer(TaggedValues::word_of(datum));
}

[[gnu::always_inline]] inline std::optional<std::uint16_t> ValueNumbering::number_of(const Datum& datum) {
  if (values_.size() * std::size_t{4} >= slots_.size()) grow();
  const std::uint64_t tag = hash_identity(datum) >> 32;
  for (std::uint64_t place = tag;; ++place) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot == 0) {
      if (values_.size() > UINT16_MAX) return std::nullopt;
      values_.append(datum);
      slot = tag << 32 | values_.size();
    }
    const auto number = static_cast<std::uint16_t>(slot - 1);
    if (slot >> 32 != tag || values_.kind(number) != datum.kind()) continue;
    if (datum.has_bytes() ? values_.at(number).bytes() == datum.bytes()
                          : values_.word(number) == TaggedValues::word_of(datum)) {
      return number;
    }
  }
}

bool ValueNumbering::number_all(const TaggedValues& values, std::vector<std::uint16_t>& numbers) {
  const std::size_t before = numbers.size();
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    const std::optional<std::uint16_t> number = number_of(values.at(row));
    if (!number) {
      numbers.resize(before);
      return false;
    }
    numbers.push_back(*number);
  }
  return true;
}

void ValueNumbering::grow() {
  constexpr std::size_t fewest_slots = 64;
  std::vector<Slot> larger(std::max(fewest_slots, slots_.size() * 2));
  for (const Slot slot : slots_) {
    if (slot == 0) continue;
    std::uint64_t place = slot >> 32;
    while (larger[place & (larger.size() - 1)] != 0) ++place;
    larger[place & (larger.size() - 1)] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace reweave::engine
