#include "engine/parallel/channel.h"

#include <format>

#include "engine/plan/names.h"

namespace reweave::engine {

std::string ExchangeShape::name() const { return std::format("{} (node {})", name_of(kind), node); }

Channel::Channel(const ExchangeShape& shape, Monitor& monitor, OverflowStore& overflow)
    : shape_(shape),
      monitor_(monitor),
      overflow_(overflow),
      lanes_(std::size_t{shape.producers.size} * shape.consumers.size),
      inboxes_(shape.consumers.size) {}

void Channel::send(std::uint32_t producer, std::uint32_t consumer, Batch packet) {
  const TaskId self = shape_.producers[producer];
  const std::uint32_t rows = packet.rows;
  auto lock = monitor_.lock();
  const WaitOutcome outcome = monitor_.wait(lock, self, wait_for(WaitKind::space, consumer));
  if (closed_.contains(consumer)) {
    sync::probe("exchange: packet for a closed consumer");
  } else if (outcome == WaitOutcome::over) {
    deliver(producer, consumer, rows, std::move(packet));
  } else {
    Packet kept = overflow_.keep(std::move(packet));
    const auto* spilled = std::get_if<SpilledPacket>(&kept);
    monitor_.emit(self, {EventKind::overflow, shape_.node, consumer, spilled != nullptr ? 1 : 0});
    if (spilled != nullptr)
      monitor_.emit(self, {EventKind::spill, shape_.node, static_cast<std::int64_t>(spilled->bytes)});
    deliver(producer, consumer, rows, std::move(kept));
  }
}

void Channel::send_on_demand(std::uint32_t producer, Batch packet) {
  const std::uint32_t rows = packet.rows;
  auto lock = monitor_.lock();
  monitor_.wait(lock, shape_.producers[producer], wait_for(WaitKind::demand, std::nullopt));
  const std::uint32_t consumer = requests_.front();
  requests_.erase(requests_.begin());
  deliver(producer, consumer, rows, std::move(packet));
}

void Channel::deliver(std::uint32_t producer, std::uint32_t consumer, std::uint32_t rows, Packet packet) {
  Lane& lane = lanes_[lane_index(producer, consumer)];
  lane.push_back(std::move(packet));
  if (lane.size() == 1) ++inboxes_[consumer].filled_lanes;
  monitor_.emit(shape_.producers[producer], {EventKind::send, shape_.node, consumer, rows, std::ssize(lane)});
  monitor_.wake_if_over(shape_.consumers[consumer]);
}

void Channel::finish(const Monitor::Lock& /*lock*/, std::uint32_t producer) {
  finished_.insert(producer);
  monitor_.wake_if_over(shape_.consumers);
}

std::optional<Batch> Channel::receive(std::uint32_t consumer, std::optional<std::uint32_t> producer) {
  const TaskId self = shape_.consumers[consumer];
  Inbox& inbox = inboxes_[consumer];
  auto lock = monitor_.lock();
  if (shape_.on_demand) {
    requests_.push_back(consumer);
    monitor_.wake_if_over(shape_.producers);
  }
  monitor_.wait(lock, self, wait_for(WaitKind::rows, producer));
  if (inbox.filled_lanes == 0) return std::nullopt;

  const std::uint32_t sender = producer ? *producer : pick_filled_lane(consumer);
  Lane& lane = lanes_[lane_index(sender, consumer)];
  if (lane.empty()) return std::nullopt;
  // One that cannot be read back stays where it is, since its producer is neither told nor woken.
  Batch rows = overflow_.unpack(std::move(lane.front()));
  lane.pop_front();
  if (lane.empty()) --inbox.filled_lanes;
  monitor_.emit(self, {EventKind::receive, shape_.node, sender, rows.rows, std::ssize(lane)});
  monitor_.wake_if_over(shape_.producers[sender]);
  return rows;
}

std::uint32_t Channel::pick_filled_lane(std::uint32_t consumer) {
  Inbox& inbox = inboxes_[consumer];
  // Passing over a lane delays its packet behind ones that were sent later.
  std::uint32_t to_pass_over = sync::choose("packets overtaken", inbox.filled_lanes);
  while (true) {
    const std::uint32_t producer = inbox.next_producer;
    inbox.next_producer = producer + 1 == shape_.producers.size ? 0 : producer + 1;
    if (!lanes_[lane_index(producer, consumer)].empty() && to_pass_over-- == 0) return producer;
  }
}

void Channel::close(const Monitor::Lock& lock, std::uint32_t consumer) {
  closed_.insert(consumer);
  std::erase(requests_, consumer);
  std::int64_t dropped = 0;
  for (std::uint32_t producer = 0; producer < shape_.producers.size; ++producer) {
    Lane& lane = lanes_[lane_index(producer, consumer)];
    for (const Packet& packet : lane) overflow_.discard(packet);
    dropped += std::ssize(lane);
    lane.clear();
  }
  inboxes_[consumer].filled_lanes = 0;
  monitor_.emit(shape_.consumers[consumer], {EventKind::close, shape_.node, dropped});
  if (is_closed_by_all(lock)) {
    monitor_.stop(shape_.producers);
  } else {
    monitor_.wake_if_over(shape_.producers);
  }
}

std::size_t Channel::packets_waiting(const Monitor::Lock& /*lock*/) const {
  std::size_t packets = 0;
  for (const Lane& lane : lanes_) packets += lane.size();
  return packets;
}

bool Channel::is_over(TaskId waiter, const Wait& wait) const {
  if (wait.kind == WaitKind::space) return lanes_[lane_index(waiter.worker, *wait.peer)].size() < shape_.lane_packets;
  if (wait.kind == WaitKind::demand) return !requests_.empty();
  if (wait.peer) return !lanes_[lane_index(*wait.peer, waiter.worker)].empty() || finished_.contains(*wait.peer);
  return inboxes_[waiter.worker].filled_lanes > 0 || finished_.covers(shape_.producers);
}

std::vector<TaskId> Channel::blockers(TaskId /*waiter*/, const Wait& wait) const {
  const bool on_producers = wait.kind == WaitKind::rows;
  const TaskGroup& other_side = on_producers ? shape_.producers : shape_.consumers;
  if (wait.peer) return {other_side[*wait.peer]};
  return (on_producers ? finished_ : closed_).missing_from(other_side);
}

std::string Channel::describe(const WaitEdge& edge) const {
  const std::size_t lane = edge.kind == WaitKind::rows ? lane_index(edge.blocker.worker, edge.waiter.worker)
                                                       : lane_index(edge.waiter.worker, edge.blocker.worker);
  return std::format("{}, {}/{} packets", shape_.name(), lanes_[lane].size(), shape_.lane_packets);
}

}  // namespace reweave::engine
