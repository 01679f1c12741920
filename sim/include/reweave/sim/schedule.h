#pragma once

#include <reweave/sync/backend.h>
#include <reweave/sync/name.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace reweave::sim {

using sync::Name;
using sync::Op;
using sync::Site;

/// A thread of a run, numbered in order of creation. The body is task 0.
using TaskId = std::uint32_t;
inline constexpr TaskId no_task = ~TaskId{0};

/// One operation of one thread, and the plain code that follows it up to the thread's next operation.
struct Step {
  TaskId task = 0;
  Op op = Op::start;
  /// The primitive, numbered from 1 in order of first use; 0 for an operation on none.
  std::uint32_t object = 0;
  /// spawn, join: the other task. notify_one: the task woken plus 1, or 0. try_lock, try_lock_shared: 1 if it failed.
  /// wait: 1 if it may end spuriously. wake: 1 if it timed out. Otherwise 0.
  std::uint32_t value = 0;

  bool operator==(const Step&) const = default;
};

/// Something that a thread did or learnt during a step.
struct Event {
  enum class Kind : std::uint8_t {
    mark,      ///< sync::mark, with its four values.
    choice,    ///< sync::choose; the values are the answer and `n`.
    clock,     ///< A reading of sync::steady_clock; the value is in nanoseconds.
    spurious,  ///< A wait that may end without a notification.
  };

  Kind kind = Kind::mark;
  std::uint32_t step = 0;  ///< An index into Schedule::steps.
  Name thread;             ///< The thread's name at the time.
  const char* label = "";
  std::array<std::int64_t, 4> values{};
};

/// Everything that was decided in a run, as plain data. Strict replay needs all of it; guided replay only the events.
/// To load one, `intern` its labels, and make each name as `Name{intern(text)}`: both are compared as text.
struct Schedule {
  std::vector<Step> steps;
  std::vector<Event> events;
  /// False for the beginning of a run that was still going. Replay follows it and then carries on.
  bool complete = true;

  /// A hash of the steps and of the events' labels and values, the same on every compiler and machine.
  std::uint64_t digest() const;
};

/// A copy of `text` that lasts as long as the process. Any thread may call this.
const char* intern(std::string_view text);

/// The enumerator's name, and the reverse.
std::string_view to_string(Op op);
std::string_view to_string(Event::Kind kind);
std::optional<Op> parse_op(std::string_view text);
std::optional<Event::Kind> parse_event_kind(std::string_view text);

}  // namespace reweave::sim
