#pragma once

#include <reweave/sim/outcome.h>
#include <reweave/sim/schedule.h>
#include <reweave/sim/task_set.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::sim {

/// An index into RunState::objects. 0 is no object.
using ObjectId = std::uint32_t;

/// Whether a thread about to perform `op` has asked to let others run.
constexpr bool gives_way(Op op) { return op == Op::yield || op == Op::sleep || op == Op::wake; }

/// A thread, stopped before its next operation.
struct TaskState {
  Op op = Op::start;
  bool finished = false;
  bool notified = false;      ///< For wake: whether a notification has reached it.
  ObjectId object = 0;        ///< What `op` operates on.
  ObjectId mutex = 0;         ///< The mutex that `op` needs to be free, or that a wait will release.
  TaskId joins = no_task;     ///< For join.
  std::uint32_t steps = 0;    ///< How many it has taken.
  std::uint32_t rereads = 0;  ///< Atomic operations in a row that found and left everything unchanged.
  Site site;
  std::chrono::nanoseconds deadline = sync::detail::never;  ///< For sleep and wake.
  Name name;
  std::uint64_t key = 0;       ///< The same in every schedule: a hash of its place in the tree of spawns.
  const void* role = nullptr;  ///< Equal for threads that run the same type of callable.

  /// Whether its next step only lets time pass: a yield, a sleep, or the end of a wait that nothing notified.
  bool is_pausing() const { return op == Op::yield || op == Op::sleep || (op == Op::wake && !notified); }
};

struct ObjectState {
  TaskId owner = no_task;          ///< Who holds it exclusively.
  std::uint32_t destroyed_at = 0;  ///< The number of steps taken when it was destroyed; 0 while it lives.
  std::uint64_t key = 0;           ///< The same in every schedule: a hash of who created it, and as which of theirs.
};

/// What a strategy sees of the run in progress.
struct RunState {
  std::vector<TaskState> tasks;
  std::vector<ObjectState> objects;
  TaskSet runnable;
  Schedule schedule;   ///< So far.
  TaskId current = 0;  ///< Who took the last step.
  std::uint32_t preemptions = 0;
  /// Steps since a thread last started, ended, woke another, marked or spent; and how many of them only spun.
  std::uint64_t quiet_steps = 0;
  std::uint64_t idle_steps = 0;
  std::chrono::nanoseconds clock{};

  bool can_run(TaskId task) const { return runnable.contains(task); }

  /// Whether picking any other task than `current` would be a preemption.
  bool current_can_continue() const { return can_run(current) && !gives_way(tasks[current].op); }
};

/// A decision other than which thread goes next. It belongs to the last step of the schedule. 0 is the plain answer.
struct Question {
  enum class Kind : std::uint8_t {
    choice,         ///< sync::choose.
    which_waiter,   ///< The index of the waiter that notify_one wakes.
    spurious_wake,  ///< Whether this wait may end without a notification.
    late_wake,      ///< Whether this wait, though notified, has passed its deadline.
    failed_try,     ///< Whether this try_lock fails though the lock is free. Only a recording says yes.
  };

  Kind kind = Kind::choice;
  std::uint32_t n = 2;
  const char* label = "";
  std::span<const TaskId> waiters{};
};

/// How much of a program's behaviour a search has seen.
enum class Coverage : std::uint8_t {
  partial,   ///< There are schedules left to try.
  bounded,   ///< Every schedule within the preemption bound, and with spin loops cut short.
  complete,  ///< Every schedule.
};

/// Which legal behaviours a run offers its strategy, besides the order of threads.
struct Freedoms {
  bool spurious_wakes = true;
  /// A sleep or timed wait may end at any step, as if the other threads were slow. Otherwise time passes only when no
  /// thread has anything else to do.
  bool early_timeouts = true;
  /// Otherwise sync::choose always gives 0.
  bool choices = true;
};

/// Makes the decisions of a run. One object serves many runs of one program, and may learn from each.
/// Its methods must not use the primitives of <reweave/sync.h>.
class Strategy {
 public:
  virtual ~Strategy() = default;

  virtual void start_run() = 0;
  /// One of `state.runnable`, which is never empty; or `no_task` to stop the run as diverged.
  virtual TaskId pick_task(const RunState& state) = 0;
  /// A number below `question.n`.
  virtual std::uint32_t pick_number(const RunState& state, const Question& question) = 0;

  /// Sees the run as it ended. A strategy that was following something says here if it could not.
  virtual std::optional<Divergence> finish_run(const RunState& /*state*/) { return std::nullopt; }
  /// Asked after `start_run`. If false, `pick_task` need not be called when only the current thread can run.
  virtual bool watches_every_step() const { return true; }
  virtual Coverage coverage() const { return Coverage::partial; }
  /// Asked after `start_run`. A strategy that dictates the whole run takes every freedom, whatever the options ask.
  virtual Freedoms freedoms(Freedoms asked) const { return asked; }
  virtual std::chrono::nanoseconds read_clock(const RunState& state) { return state.clock; }
  virtual void spend(const RunState& /*state*/, std::chrono::nanoseconds /*work*/) {}
};

/// The names that `make_strategy` takes, "portfolio" first.
std::span<const std::string_view> strategy_names();

/// Throws std::invalid_argument, listing the names, for an unknown one.
std::unique_ptr<Strategy> make_strategy(std::string_view name, std::uint64_t seed);

struct ExhaustiveOptions {
  std::optional<std::uint32_t> max_preemptions{};
  /// Skip schedules that differ only in the order of operations on different objects. This assumes no data race.
  bool reduce = true;
};

/// Depth-first search of every schedule. Stop running it once its `coverage` is no longer partial.
std::unique_ptr<Strategy> make_exhaustive(const ExhaustiveOptions& options = {});

}  // namespace reweave::sim
