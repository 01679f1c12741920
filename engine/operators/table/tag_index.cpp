#include "engine/operators/table/tag_index.h"

#include <bit>
#include <utility>

namespace reweave::engine {

namespace {

/// Every bit of both arguments reaches the result.
Tag mix_word(Tag tag, std::uint64_t word) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  constexpr std::uint64_t other_odd = 0xd6e8feb86659fd93;
  const std::uint64_t spread = word * odd + tag;
  return static_cast<Tag>((spread ^ spread >> 32) * other_odd >> 32);
}

std::uint64_t word_of(std::int64_t value, Collation /*collation*/) { return static_cast<std::uint64_t>(value); }

/// Adding zero turns -0 into +0.
std::uint64_t word_of(double value, Collation /*collation*/) { return std::bit_cast<std::uint64_t>(value + 0.0); }

std::uint64_t word_of(const Datum& datum, Collation collation) { return hash_datum(datum, collation); }

std::uint64_t word_of(const Text& text, Collation collation) {
  constexpr std::uint64_t odd = 0xff51afd7ed558ccd;
  if (text.is_inline() && collation == Collation::binary) return text.head() + std::rotl(text.tail() * odd, 29);
  return hash_datum(Datum::of_text(text.view()), collation);
}

}  // namespace

void mix_into_tags(const Vector& column, Collation collation, Tag* tags) {
  const std::uint32_t rows = column.size();
  with_element(column.type(), [&]<typename Element>(std::type_identity<Element>) {
    const auto* values = column.values<Element>();
    for (std::uint32_t row = 0; row < rows; ++row) tags[row] = mix_word(tags[row], word_of(values[row], collation));
  });
  if (const std::uint8_t* nulls = column.nulls()) {
    for (std::uint32_t row = 0; row < rows; ++row) tags[row] ^= nulls[row] * 0x9e3779b9U;
  }
}

void TagIndex::reserve(std::uint64_t capacity) {
  const std::size_t size = capacity * bytes_per_key / sizeof(Slot);
  if (size <= slots_.size()) return;
  for (const Slot& slot : std::exchange(slots_, LargeVector<Slot>(size))) {
    if (slot.id != no_row) add(slot.tag, slot.id);
  }
}

void TagIndex::add(Tag tag, std::uint32_t id) {
  slots_[search(slots_, tag, [](std::uint32_t /*id*/) { return false; })] = {.tag = tag, .id = id};
}

template <typename Visit>
void TagIndex::for_each_slot(std::span<const Tag> tags, Visit visit) const {
  constexpr std::size_t lead = 16;
  constexpr std::size_t cached_slots = 32'768;
  const std::span<const Slot> slots = slots_;
  const std::size_t prefetched = slots.size() > cached_slots ? tags.size() : 0;
  for (std::uint32_t row = 0; row < tags.size(); ++row) {
    if (row + lead < prefetched) __builtin_prefetch(&slots[home(slots, tags[row + lead])]);
    visit(row, search(slots, tags[row], [](std::uint32_t /*id*/) { return true; }));
  }
}

void TagIndex::find(std::span<const Tag> tags, std::uint32_t* ids) const {
  for_each_slot(tags, [ids, slots = slots_.data()](std::uint32_t row, std::size_t at) { ids[row] = slots[at].id; });
}

void TagIndex::insert(std::span<const Tag> tags, std::uint32_t next_id, std::uint32_t* ids,
                      std::vector<std::uint32_t>& new_rows) {
  for_each_slot(tags, [&, slots = slots_.data()](std::uint32_t row, std::size_t at) {
    if (slots[at].id == no_row) {
      slots[at] = {.tag = tags[row], .id = next_id++};
      new_rows.push_back(row);
    }
    ids[row] = slots[at].id;
  });
}

}  // namespace reweave::engine
