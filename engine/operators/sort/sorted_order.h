#pragma once

#include <cstdint>
#include <span>

#include "engine/data/large_memory.h"
#include "engine/data/order.h"

namespace reweave::engine {

class ExecutionContext;

/// The most memory that `sorted_order` takes for each row, its result included.
inline constexpr std::uint64_t sorting_bytes_per_row = 28;

/// The row numbers of `batch` in the order of `keys`, with ties as they were. It charges `context` as it goes.
///
/// It is a radix sort on order codes, from the most significant digit. Rows whose codes tie are sorted again, by the
/// next bytes of a text or by the next key, so no key is read further than it needs to be.
LargeVector<std::uint32_t> sorted_order(const Batch& batch, std::span<const SortKey> keys, ExecutionContext& context);

}  // namespace reweave::engine
