#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/hash.h"
#include "engine/data/large_memory.h"

namespace reweave::engine {

/// 32 bits of a key's hash.
using Tag = std::uint32_t;

/// Turns the tag of each row's earlier keys, or any constant, into that of those keys and `column`. Equal values of one
/// type get equal tags. It is quicker than the hash that routes rows, and unrelated to it.
void mix_into_tags(const Vector& column, Collation collation, Tag* tags);

/// Maps tags to ids, with open addressing. Keys may share a tag, so the caller has the last word on what is equal.
class TagIndex {
 public:
  static constexpr std::uint64_t bytes_per_key = 16;

  /// Makes room for so many ids in all.
  void reserve(std::uint64_t capacity);

  /// Writes the first id of each tag, or `no_row`.
  void find(std::span<const Tag> tags, std::uint32_t* ids) const;

  /// The same, but a new tag gets the next id from `next_id`, and its position is appended to `new_rows`.
  void insert(std::span<const Tag> tags, std::uint32_t next_id, std::uint32_t* ids,
              std::vector<std::uint32_t>& new_rows);

  /// The id with this tag for which `accepts` holds, or `no_row`.
  template <typename Accepts>
  std::uint32_t find_if(Tag tag, Accepts accepts) const {
    return slots_[search(slots_, tag, accepts)].id;
  }

  /// Adds an id, whether or not its tag is new.
  void add(Tag tag, std::uint32_t id);

 private:
  struct Slot {
    Tag tag = 0;
    std::uint32_t id = no_row;
  };

  /// Slots follow the order of tags, so growing reads and writes them in sequence.
  static std::size_t home(std::span<const Slot> slots, Tag tag) { return (tag * std::uint64_t{slots.size()}) >> 32; }

  /// The slot of an accepted id with this tag, or else the empty one where it would go.
  template <typename Accepts>
  static std::size_t search(std::span<const Slot> slots, Tag tag, Accepts accepts) {
    std::size_t at = home(slots, tag);
    while (slots[at].id != no_row && !(slots[at].tag == tag && accepts(slots[at].id))) {
      if (++at == slots.size()) at = 0;
    }
    return at;
  }

  template <typename Visit>
  void for_each_slot(std::span<const Tag> tags, Visit visit) const;

  LargeVector<Slot> slots_;
};

}  // namespace reweave::engine
