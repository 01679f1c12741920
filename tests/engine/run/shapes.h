#pragma once

#include <cstdint>
#include <string_view>

#include "engine/plan/plan.h"
#include "engine/plan/settings.h"

namespace reweave::engine {

/// A plan from its outline, such as "gather(hash_join(repartition(scan) repartition(scan)))". Every operator passes on
/// one integer column, and every scan reads the keys 0 to `rows` - 1 in order.
///
/// The words are scan, top (which keeps 3 rows), sort, stream_aggregate, hash_aggregate, concat, hash_join, merge_join,
/// loop_join, gather, distribute and repartition. An exchange routes by hash unless `:round_robin`, `:broadcast`,
/// `:range` or
/// `:demand` follows, and merges if `:merging` does.
Plan plan_of_shape(std::string_view shape, std::uint32_t rows = 8, std::uint32_t page_rows = 1);

/// Sizes at which a few rows fill every buffer.
Settings tiny_settings(std::uint32_t dop);

}  // namespace reweave::engine
