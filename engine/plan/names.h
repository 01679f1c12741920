#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "engine/plan/plan.h"

// The words for a plan's parts, in descriptions and in plan files. Each list is in the order of its enumeration.

namespace reweave::engine {

inline constexpr auto operation_names = std::to_array<std::string_view>(
    {"scan", "constant_scan", "filter", "project", "sort", "top", "concat", "hash_join", "merge_join", "loop_join",
     "hash_aggregate", "stream_aggregate", "segment", "window", "exchange"});
static_assert(operation_names.size() == std::variant_size_v<Operation>);

inline constexpr auto join_kind_names =
    std::to_array<std::string_view>({"inner", "left_outer", "right_outer", "full_outer", "left_semi", "left_anti",
                                     "left_exists", "left_in", "right_semi", "right_anti", "right_exists", "right_in"});
inline constexpr auto exchange_kind_names = std::to_array<std::string_view>({"gather", "distribute", "repartition"});
inline constexpr auto routing_names =
    std::to_array<std::string_view>({"hash", "round_robin", "broadcast", "range", "demand"});
inline constexpr auto phase_names = std::to_array<std::string_view>({"complete", "partial", "global"});
inline constexpr auto ranking_names = std::to_array<std::string_view>({"row_number", "rank", "dense_rank"});
inline constexpr auto aggregate_function_names =
    std::to_array<std::string_view>({"count_rows", "count", "sum", "total", "avg", "min", "max", "group_concat",
                                     "any_value", "value_at_min", "value_at_max"});

constexpr std::string_view name_of(JoinKind kind) { return join_kind_names[std::to_underlying(kind)]; }
constexpr std::string_view name_of(ExchangeKind kind) { return exchange_kind_names[std::to_underlying(kind)]; }
constexpr std::string_view name_of(Routing routing) { return routing_names[static_cast<std::size_t>(routing)]; }
constexpr std::string_view name_of(AggregatePhase phase) { return phase_names[static_cast<std::size_t>(phase)]; }
constexpr std::string_view name_of(Ranking ranking) { return ranking_names[static_cast<std::size_t>(ranking)]; }
constexpr std::string_view name_of(AggregateFunction function) {
  return aggregate_function_names[static_cast<std::size_t>(function)];
}

}  // namespace reweave::engine
