#include "props/harness/checkers/window_reach.h"

#include <algorithm>

namespace reweave::props {
namespace {

/// The rows that a call needs, as a frame. A ranking needs none.
std::optional<engine::Frame> frame_of(const engine::WindowCall& call) {
  if (const auto* framed = std::get_if<engine::FramedAggregate>(&call)) return framed->frame;
  const auto* shift = std::get_if<engine::Shift>(&call);
  if (shift == nullptr) return std::nullopt;
  return engine::Frame{.first = shift->rows_later, .last = shift->rows_later, .includes_peers = false};
}

bool concatenates(const engine::WindowCall& call) {
  const auto* framed = std::get_if<engine::FramedAggregate>(&call);
  return framed != nullptr && framed->call.function == engine::AggregateFunction::group_concat;
}

/// How far the window reads ahead for the sake of its furthest call. All its calls gather states meanwhile.
struct Lookahead {
  std::int64_t rows = 0;
  bool to_last_peer = false;
  bool to_partition_end = false;

  explicit Lookahead(const engine::Window& window) {
    for (const engine::WindowCall& call : window.calls) {
      const std::optional<engine::Frame> frame = frame_of(call);
      if (!frame) continue;
      rows = std::max(rows, frame->last.value_or(0));
      to_last_peer = to_last_peer || frame->includes_peers;
      to_partition_end = to_partition_end || !frame->last;
    }
  }

  /// A call has a state for each partition, set of peers or row, as its frame needs.
  bool passes_any_number_of_states(const engine::Frame& frame) const {
    if (!frame.first && !frame.last) return false;
    return to_partition_end || (to_last_peer && !frame.includes_peers);
  }
};

}  // namespace

std::uint64_t most_window_states(const engine::Window& window, std::uint64_t rows) {
  const Lookahead ahead(window);
  const auto all = static_cast<std::int64_t>(rows);
  std::uint64_t states = 0;
  for (const engine::WindowCall& call : window.calls) {
    const std::optional<engine::Frame> frame = frame_of(call);
    if (!frame) continue;
    const std::int64_t reach =
        1 + std::min(ahead.rows, all) - std::clamp<std::int64_t>(frame->first.value_or(0), -all, 0);
    // Spent states are dropped only once they are half of all.
    states += concatenates(call) || ahead.passes_any_number_of_states(*frame) ? all : std::min(2 * reach, all);
  }
  return states;
}

}  // namespace reweave::props
