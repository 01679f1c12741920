#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "props/choice/choices.h"

namespace reweave::props {

/// What each thread does with one exchange.
struct ExchangeScript {
  struct Reader {
    /// The producer of each read, or any. Naming producers is what a merging consumer does, and what leads to stalls.
    std::vector<std::optional<std::uint32_t>> reads;
    /// Then it closes, or reads on to the end of the stream.
    bool closes_early = false;
  };

  /// For each producer, the consumer of each packet that it sends.
  std::vector<std::vector<std::uint32_t>> producers;
  std::vector<Reader> consumers;
  std::uint32_t lane_packets = 1;
  /// Demand routing: there is one producer, and the consumers' requests decide where its packets go.
  bool on_demand = false;
  bool overflows_to_file = false;
};

ExchangeScript draw_exchange_script(Choices& choices);

/// A body for the simulator. It runs the script on the engine's channel and monitor, and requires every event to be a
/// legal move of a sequential model: bounded first-in-first-out lanes, which overflow only when every other task
/// sleeps.
void run_exchange_machine(const ExchangeScript& script);

}  // namespace reweave::props
