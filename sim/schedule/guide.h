#pragma once

#include <reweave/sim/strategy.h>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/strategy/random.h"

namespace reweave::sim {

/// Steers runs towards a sequence of events, knowing nothing of the steps between them.
///
/// Nobody knows what a step will log until it has run. So the guide runs the thread whose event is due, and others
/// only to unblock it; and when one of those logs an event too early, it remembers to hold that step back next time.
class Guide {
 public:
  /// How to reach one event.
  enum class Manner : std::uint8_t {
    lazy,    ///< Its own thread goes first.
    eager,   ///< Every other thread goes as far as it may first.
    random,  ///< Any thread that is not held back.
    free,    ///< Any thread.
  };

  /// The first departure from the sequence in a run.
  struct Miss {
    std::size_t position = 0;  ///< How many events had been followed.
    bool learnt = false;       ///< Whether it taught something new, so that the same manners may now do better.
    Divergence divergence;
  };

  /// The events must outlive the guide.
  explicit Guide(const std::vector<Event>& events);

  std::size_t size() const { return expected_.size(); }
  /// The index of the event that is due, or `size()` after the last.
  std::size_t position() const { return position_; }
  const std::optional<Miss>& miss() const { return miss_; }

  void start_run();
  /// Takes in the steps and events since the last call. Call it before each pick, and at the end of the run.
  void observe(const RunState& state);
  TaskId pick_task(const RunState& state, Manner manner, Random& random);
  std::uint32_t pick_number(const RunState& state, const Question& question);
  /// Counts events that never came as a miss.
  void finish_run(const RunState& state);

 private:
  static constexpr std::size_t nowhere = ~std::size_t{0};

  /// Why a step should wait for a later event's turn.
  enum class Hold : std::uint8_t {
    none,
    enters,  ///< It takes a lock under which the event will be logged.
    logs,    ///< It logs the event.
  };

  struct Lesson {
    Hold hold = Hold::none;
    std::size_t position = 0;
  };

  struct Expected {
    const Event* event = nullptr;
    std::size_t thread = 0;
    bool seen = false;
  };

  /// All who go by one name.
  struct Thread {
    std::vector<std::size_t> positions;
    std::size_t next = 0;
  };

  /// How far a task has come since its last event. Waiting does not count, as it differs from run to run.
  struct Progress {
    std::uint64_t anchor = 0;
    std::uint32_t steps = 0;
    std::uint32_t anchor_step = ~0U;
    std::uint32_t locks = 0;
    std::optional<std::uint32_t> entered_at;  ///< `steps` when it took the first of its locks, if since the anchor.
    Name name;                                ///< That `thread` was looked up by.
    std::size_t thread = nowhere;
  };

  std::size_t thread_named(TaskId task, const Name& name);
  /// The position of the task's next event, or `size()` if it has none.
  std::size_t next_position(TaskId task, const Name& name);
  bool is_relevant(const Event& event) const;
  void take_event(const RunState& state, const Event& event);
  void note_miss(std::uint64_t step, bool learnt, const std::string& instead);
  Hold hold_on(const RunState& state, TaskId task) const;
  void pass_seen();
  void take_step(const Step& step);
  bool learn_holds(const Progress& progress, std::size_t position);
  TaskId helper_of(const RunState& state, TaskId task) const;

  std::vector<Expected> expected_;
  std::vector<Thread> threads_;
  std::map<std::string, std::size_t> thread_ids_;
  std::set<std::string_view> labels_;
  std::unordered_map<std::uint64_t, Lesson> lessons_;  ///< By a hash of the Progress that the step would reach.

  std::size_t position_ = 0;
  std::size_t due_mark_ = 0;  ///< The position of the first mark not yet seen.
  std::size_t steps_seen_ = 0;
  std::size_t events_seen_ = 0;
  bool lost_ = false;  ///< An event had the wrong label, so later ones teach nothing.
  std::vector<Progress> progress_;
  std::optional<Miss> miss_;
};

}  // namespace reweave::sim
