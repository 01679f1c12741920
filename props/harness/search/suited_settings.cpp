#include "props/harness/search/suited_settings.h"

#include <algorithm>

namespace reweave::props {

engine::Settings draw_suited_settings(std::size_t table_rows, Choices& choices) {
  const auto rows_in_one_of = [&](std::size_t parts) {
    constexpr std::size_t most_rows = std::size_t{1} << 16;
    return static_cast<std::uint32_t>(std::clamp<std::size_t>(table_rows / parts, 1, most_rows));
  };
  engine::Settings settings{.dop = 4, .force_parallel = true};
  settings.page_rows = rows_in_one_of(choices.pick({32U, 16U, 64U}));
  settings.packet_rows = rows_in_one_of(choices.pick({64U, 16U, 32U, 128U}));
  settings.batch_rows = rows_in_one_of(choices.pick({32U, 8U, 64U}));
  settings.grant_pages = choices.pick({2U, 1U, 4U, 8U});
  settings.exchange_packets = choices.pick({1U, 2U});
  settings.merging_packets = settings.exchange_packets;
  // Enough for a part of the rows, so that sorts and hash tables spill.
  constexpr std::uint64_t scarce_bytes_for_a_row = 32;
  if (choices.chance(10)) settings.memory_limit = (table_rows + 1) * scarce_bytes_for_a_row;
  return settings;
}

}  // namespace reweave::props
