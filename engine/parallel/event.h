#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/data/batch.h"
#include "engine/parallel/task.h"

namespace reweave::engine {

/// What a task did at a plan node. The comments give the meaning of an event's three numbers.
enum class EventKind : std::uint8_t {
  start,     ///< The task began to produce for an exchange: which of the query's threads runs it.
  exit,      ///< It has sent all that it will.
  grant,     ///< It took pages of a scan: the first, and the one after the last.
  send,      ///< It sent a packet: the consumer, the rows, and the packets now in that lane.
  receive,   ///< It took a packet: the producer, the rows, and the packets left in that lane.
  overflow,  ///< It is about to send to a full lane, to end a stall: the consumer, and 1 if by way of a file.
  close,     ///< It left an exchange before the end of the stream: the packets dropped.
  wait,      ///< It went to sleep: the `WaitKind`, and the other side's worker or -1.
  resume,    ///< It woke.
  spill,     ///< It wrote to a temporary file: the bytes.
};

struct Event {
  EventKind kind = EventKind::start;
  NodeId node = 0;
  std::int64_t first = 0;
  std::int64_t second = 0;
  std::int64_t third = 0;
};

/// Each event is also a `sync::mark` with this label, followed by the node and the three numbers.
const char* label_of(EventKind kind);
std::optional<EventKind> event_kind_of(std::string_view label);

/// Watches one run. Each call comes on the thread of the task that it names, so calls for different tasks may overlap,
/// and some come under the query's lock. None may wait or throw.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_event(TaskId /*task*/, const Event& /*event*/) {}

  /// An operator starts, or starts again on the inner side of a loop join.
  virtual void on_open(TaskId /*task*/, const PlanNode& /*node*/) {}
  virtual void on_batch(TaskId /*task*/, const PlanNode& /*node*/, const Batch& /*output*/) {}
  /// An operator has output all its rows. One that is closed early never gets here.
  virtual void on_end(TaskId /*task*/, const PlanNode& /*node*/) {}

  /// The bytes that an operator holds now.
  virtual void on_memory(TaskId /*task*/, NodeId /*node*/, std::uint64_t /*bytes*/) {}

  /// A task is over, having done about so many rows' worth of work.
  virtual void on_work(TaskId /*task*/, std::uint64_t /*rows*/) {}
};

/// Tells the scheduler's log and `observer`, which may be null.
void emit(Observer* observer, TaskId task, const Event& event);

}  // namespace reweave::engine
