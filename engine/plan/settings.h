#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::engine {

inline constexpr std::uint32_t max_dop = 64;

/// What a user may tune. None of it changes a query's answer.
struct Settings {
  std::uint32_t dop = 1;

  std::uint32_t page_rows = 2048;
  std::uint32_t batch_rows = 2048;
  std::uint32_t packet_rows = 8192;
  /// The most pages in one grant of the page supplier.
  std::uint32_t grant_pages = 16;
  /// The packets that may wait between one producer and one consumer. A merging exchange allows `merging_packets`.
  std::uint32_t exchange_packets = 2;
  std::uint32_t merging_packets = 12;
  /// Whether a stall among exchanges is resolved by letting a lane overflow, or reported as a deadlock.
  bool exchange_spill = true;

  /// The query's memory grant in bytes, split evenly among the operators that need one and then among their threads.
  std::uint64_t memory_limit = std::uint64_t{4} << 30;

  bool force_parallel = false;
  bool few_outer_rows = true;
  /// The estimated work, in rows, below which a plan stays serial.
  std::uint32_t parallel_threshold = 100'000;
  /// The largest estimated build side that is broadcast rather than partitioned.
  std::uint32_t broadcast_rows = 100'000;
  /// An outer side of at most this many pages for each thread has few rows.
  std::uint32_t few_outer_pages = 16;

  /// Range-partitioned tables, each as `table.column:boundary,boundary,...`.
  std::vector<std::string> partitions;

  /// Applies `name=value`. Throws `bad_input` with the cause, and the nearest name if this one is unknown.
  /// `exchange_packets` sets `merging_packets` too, and each `partition` adds one.
  void set(std::string_view assignment);

  /// Assignments that turn the defaults into these settings, whatever the defaults are by then.
  std::vector<std::string> assignments() const;

  friend bool operator==(const Settings&, const Settings&) = default;
};

struct SettingHelp {
  std::string_view name;
  std::string_view meaning;
};

std::vector<SettingHelp> list_settings();

}  // namespace reweave::engine
