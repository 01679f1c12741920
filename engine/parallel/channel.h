#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "engine/parallel/monitor.h"
#include "engine/parallel/overflow_store.h"

namespace reweave::engine {

/// An exchange as it runs at one DOP.
struct ExchangeShape {
  NodeId node = 0;
  ExchangeKind kind = ExchangeKind::gather;
  TaskGroup producers;
  TaskGroup consumers;
  /// The packets that one lane holds.
  std::uint32_t lane_packets = 1;
  bool on_demand = false;

  /// Such as "gather (node 0)".
  std::string name() const;
};

/// The buffers of one exchange: a bounded lane of packets from each producer to each consumer.
/// A call that takes a lock requires the monitor's; the others take it, once.
class Channel final : Waitable {
 public:
  Channel(const ExchangeShape& shape, Monitor& monitor, OverflowStore& overflow);

  const ExchangeShape& shape() const { return shape_; }

  /// Waits for room in the lane. A packet for a consumer that has closed is dropped.
  void send(std::uint32_t producer, std::uint32_t consumer, Batch packet);

  /// Waits for a consumer to ask, and serves the one that asked first.
  void send_on_demand(std::uint32_t producer, Batch packet);

  /// Ends the producer's stream.
  void finish(const Monitor::Lock& lock, std::uint32_t producer);
  /// Requires the monitor's lock.
  const WorkerSet& finished() const { return finished_; }

  /// The next packet from `producer` or, without one, from any; nothing once no more can come from there.
  /// A failed query throws its error instead, so an error never passes for the end of a stream.
  std::optional<Batch> receive(std::uint32_t consumer, std::optional<std::uint32_t> producer);

  /// Drops what waits for this consumer, and all that is sent to it later. The last to close stops the producers.
  void close(const Monitor::Lock& lock, std::uint32_t consumer);
  bool is_closed_by_all(const Monitor::Lock& /*lock*/) const { return closed_.covers(shape_.consumers); }

  std::size_t packets_waiting(const Monitor::Lock& lock) const;

 private:
  using Lane = std::list<Packet>;

  struct Inbox {
    std::uint32_t filled_lanes = 0;
    /// Where the search for a filled lane starts, so that no producer starves.
    std::uint32_t next_producer = 0;
  };

  bool is_over(TaskId waiter, const Wait& wait) const override;
  std::vector<TaskId> blockers(TaskId waiter, const Wait& wait) const override;
  std::string describe(const WaitEdge& edge) const override;

  Wait wait_for(WaitKind kind, std::optional<std::uint32_t> peer) const { return {this, kind, shape_.node, peer}; }
  std::size_t lane_index(std::uint32_t producer, std::uint32_t consumer) const {
    return std::size_t{consumer} * shape_.producers.size + producer;
  }
  void deliver(std::uint32_t producer, std::uint32_t consumer, std::uint32_t rows, Packet packet);
  std::uint32_t pick_filled_lane(std::uint32_t consumer);

  const ExchangeShape& shape_;
  Monitor& monitor_;
  OverflowStore& overflow_;
  std::vector<Lane> lanes_;
  std::vector<Inbox> inboxes_;
  WorkerSet finished_;
  WorkerSet closed_;
  /// Under demand routing, the consumers that have asked for a row, oldest first.
  std::vector<std::uint32_t> requests_;
};

}  // namespace reweave::engine
