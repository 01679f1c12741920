#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/hash.h"

namespace reweave::engine {

/// Writes 1 for the first row and for each whose keys differ from those of the row before, and 0 for the rest.
void mark_key_changes(const Batch& batch, std::span<const Key> keys, std::int64_t* changes);

/// Sets `bounds` to the first row of each run of equal keys, and then the count of rows, which is not 0.
/// The rows of each key must lie side by side, which lets it step over long runs without reading them.
void find_key_runs(const Batch& batch, std::span<const Key> keys, std::vector<std::uint32_t>& bounds);

/// A stable counting sort: lists the positions of `ids` in `rows`, id by id. `bounds` has a place for each id and one
/// more, and gets where each starts in `rows` and then their count.
void sort_by_id(Selection ids, std::span<std::uint32_t> bounds, std::span<std::uint32_t> rows);

}  // namespace reweave::engine
