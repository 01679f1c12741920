#include "props/machines/exchange_machine.h"

#include <reweave/sim.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "engine/parallel/channel.h"
#include "engine/run/environment.h"

namespace reweave::props {
namespace {

using sim::require;

/// The exchange as a sequential state machine. Events come under the query's lock, so their order is a linearisation.
/// A packet is known by its count of rows, which is its place in its producer's stream.
class ExchangeModel final : public engine::Observer {
 public:
  explicit ExchangeModel(const engine::ExchangeShape& shape)
      : shape_(shape), live_(shape.producers.size + shape.consumers.size) {}

  void on_event(engine::TaskId task, const engine::Event& event) override {
    using enum engine::EventKind;
    if (event.kind == wait) ++asleep_;
    if (event.kind == resume) --asleep_;
    if (event.kind == overflow) allow_overflow();
    if (event.kind == send) push(lanes_[{task.worker, event.first}], event);
    if (event.kind == receive) pop(lanes_[{event.first, task.worker}], event);
    if (event.kind == close) close_consumer(task.worker);
  }

  void finish(std::uint32_t producer) { finished_.insert(producer); }

  /// Returns whether any task is left.
  bool exit() { return --live_ > 0; }

  void expect_end_of_stream(std::uint32_t consumer, std::optional<std::uint32_t> from) {
    for (std::uint32_t producer = 0; producer < shape_.producers.size; ++producer) {
      if (from && producer != *from) continue;
      require(finished_.contains(producer), "a stream ends only after its producers have finished");
      require(lanes_[{producer, consumer}].empty(), "a stream ends only after its packets");
    }
  }

  std::size_t sent_to(std::uint32_t consumer) { return sent_[consumer]; }
  bool is_closed_by_all() const { return closed_.size() == shape_.consumers.size; }

 private:
  using Lane = std::deque<std::int64_t>;

  void allow_overflow() {
    require(asleep_ + 1 == live_, "a lane overflows only when every other task sleeps");
    may_overflow_ = true;
  }

  void push(Lane& lane, const engine::Event& sent) {
    require(!closed_.contains(sent.first), "nothing is queued for a closed consumer");
    require(std::exchange(may_overflow_, false) == (lane.size() >= shape_.lane_packets),
            "only an overflow passes a lane's bound");
    lane.push_back(sent.second);
    ++sent_[sent.first];
  }

  static void pop(Lane& lane, const engine::Event& received) {
    require(!lane.empty() && lane.front() == received.second, "a lane is first in, first out");
    lane.pop_front();
  }

  void close_consumer(std::uint32_t consumer) {
    closed_.insert(consumer);
    for (std::uint32_t producer = 0; producer < shape_.producers.size; ++producer) lanes_.erase({producer, consumer});
  }

  const engine::ExchangeShape& shape_;
  std::map<std::pair<std::int64_t, std::int64_t>, Lane> lanes_;
  std::map<std::int64_t, std::size_t> sent_;
  std::set<std::int64_t> finished_;
  std::set<std::int64_t> closed_;
  std::uint32_t live_;
  std::uint32_t asleep_ = 0;
  bool may_overflow_ = false;
};

/// One exchange with nothing around it but the script's threads.
class ExchangeRig {
 public:
  explicit ExchangeRig(const ExchangeScript& script)
      : script_(script),
        shape_{.kind = engine::ExchangeKind::repartition,
               .producers = {2, static_cast<std::uint32_t>(script.producers.size())},
               .consumers = {1, static_cast<std::uint32_t>(script.consumers.size())},
               .lane_packets = script.lane_packets,
               .on_demand = script.on_demand},
        model_(shape_),
        monitor_(3, std::max(shape_.producers.size, shape_.consumers.size), engine::StallPolicy::overflow, &model_),
        overflow_(script.overflows_to_file ? 0 : UINT64_MAX, [] { return engine::Environment().create_spill_file(); }),
        channel_(shape_, monitor_, overflow_),
        received_(script.consumers.size()) {}

  void run() {
    std::vector<engine::TaskId> tasks = engine::WorkerSet().missing_from(shape_.producers);
    std::ranges::copy(engine::WorkerSet().missing_from(shape_.consumers), std::back_inserter(tasks));
    {
      const auto lock = monitor_.lock();
      for (const engine::TaskId task : tasks) monitor_.admit(task);
      monitor_.retire(engine::thread_zero);
    }
    std::vector<sync::thread> threads;
    threads.reserve(tasks.size());
    for (const engine::TaskId task : tasks) {
      threads.emplace_back(name_of(task), [this, task] {
        task.branch == shape_.producers.branch ? produce(task.worker) : consume(task.worker);
      });
    }
    for (sync::thread& thread : threads) thread.join();
    expect_every_packet_delivered();
  }

 private:
  void produce(std::uint32_t producer) {
    bool stopped = false;
    try {
      std::uint32_t place = 0;
      for (const std::uint32_t consumer : script_.producers[producer]) {
        const engine::Batch packet{.rows = ++place};
        script_.on_demand ? channel_.send_on_demand(producer, packet) : channel_.send(producer, consumer, packet);
      }
    } catch (const engine::TaskStopped&) {
      stopped = true;
    }
    const auto lock = monitor_.lock();
    require(!stopped || model_.is_closed_by_all(), "a producer is stopped only when every consumer has closed");
    model_.finish(producer);
    channel_.finish(lock, producer);
    retire(shape_.producers[producer]);
  }

  void consume(std::uint32_t consumer) {
    const ExchangeScript::Reader& reader = script_.consumers[consumer];
    const auto read = [&](std::optional<std::uint32_t> from) {
      if (channel_.receive(consumer, from)) {
        ++received_[consumer];
        return true;
      }
      const auto lock = monitor_.lock();
      model_.expect_end_of_stream(consumer, from);
      return false;
    };
    for (const std::optional<std::uint32_t> from : reader.reads) read(from);
    while (!reader.closes_early && read(std::nullopt)) {
    }
    const auto lock = monitor_.lock();
    if (reader.closes_early) channel_.close(lock, consumer);
    retire(shape_.consumers[consumer]);
  }

  /// In a query thread zero never retires, so here the last task stands in for it.
  void retire(engine::TaskId task) {
    if (model_.exit()) monitor_.retire(task);
  }

  void expect_every_packet_delivered() {
    require(!monitor_.error(), "no stall is left unresolved");
    require(channel_.packets_waiting(monitor_.lock()) == 0, "no packet is left behind");
    for (std::uint32_t consumer = 0; consumer < shape_.consumers.size; ++consumer) {
      if (script_.consumers[consumer].closes_early) continue;
      std::size_t addressed = 0;
      for (const auto& sends : script_.producers)
        addressed += static_cast<std::size_t>(std::ranges::count(sends, consumer));
      require(received_[consumer] == (script_.on_demand ? model_.sent_to(consumer) : addressed),
              "a consumer that reads to the end gets every packet meant for it");
    }
  }

  const ExchangeScript& script_;
  engine::ExchangeShape shape_;
  ExchangeModel model_;
  engine::Monitor monitor_;
  engine::OverflowStore overflow_;
  engine::Channel channel_;
  std::vector<std::size_t> received_;
};

}  // namespace

ExchangeScript draw_exchange_script(Choices& choices) {
  const auto below = [&](std::size_t bound) { return static_cast<std::uint32_t>(choices.below(bound)); };
  ExchangeScript script;
  script.on_demand = choices.chance(15);
  script.overflows_to_file = choices.chance(10);
  script.lane_packets = 1 + below(2);
  script.producers.resize(script.on_demand ? 1 : 1 + below(4));
  script.consumers.resize(1 + below(4));
  for (auto& sends : script.producers) {
    choices.repeat(SpanKind::item, {.max = 12, .percent = 85},
                   [&] { sends.push_back(below(script.consumers.size())); });
  }
  for (ExchangeScript::Reader& reader : script.consumers) {
    reader.closes_early = choices.chance(25);
    choices.repeat(SpanKind::item, {.max = 12, .percent = 85}, [&] {
      const bool names_producer = !script.on_demand && choices.chance(85);
      reader.reads.push_back(names_producer ? std::optional(below(script.producers.size())) : std::nullopt);
    });
  }
  return script;
}

void run_exchange_machine(const ExchangeScript& script) { ExchangeRig(script).run(); }

}  // namespace reweave::props
