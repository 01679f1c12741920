#pragma once

#include <cstdint>
#include <vector>

#include "engine/parallel/channel.h"
#include "engine/parallel/router.h"

namespace reweave::engine {

/// One worker's producer side of an exchange. It routes rows into packets and sends each when it is full, at the end,
/// or earlier if the scheduler says so.
class Producer {
 public:
  Producer(const Exchange& exchange, Channel& channel, std::uint32_t worker, std::uint32_t packet_rows);

  void push(Batch batch);

  /// Sends every part-filled packet.
  void flush();

 private:
  void pack_all(std::uint32_t outlet, Batch batch);
  void pack_some(std::uint32_t outlet, const Batch& batch, Selection rows);
  void send(std::uint32_t outlet, Batch packet);
  void offer_early_flush();

  Channel& channel_;
  std::uint32_t worker_;
  std::uint32_t packet_rows_;
  bool broadcasts_;
  Router router_;
  /// The packet being filled for each outlet: for each consumer, or one for them all under broadcast.
  std::vector<BatchBuilder> filling_;
};

}  // namespace reweave::engine
