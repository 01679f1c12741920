#include <reweave/sim/replay.h>

#include <algorithm>
#include <string>

#include "sim/strategy/plain.h"
#include "sim/support/text.h"

namespace reweave::sim {
namespace {

/// Dictates each step, and before the next checks that it came out as written.
class StrictReplay final : public Strategy {
 public:
  explicit StrictReplay(const Schedule& expected) : expected_(expected) {}

  void start_run() override {}
  Freedoms freedoms(Freedoms /*asked*/) const override { return {}; }

  TaskId pick_task(const RunState& state) override {
    if (!check_last_step(state)) return no_task;
    const std::size_t index = state.schedule.steps.size();
    if (index >= expected_.steps.size()) {
      return expected_.complete ? diverge(index, "the schedule has ended, but the program has not")
                                : pick_plainly(state);
    }
    const Step& step = expected_.steps[index];
    if (!state.can_run(step.task)) return diverge(index, "expected " + describe(step) + ", but that task cannot run");
    const Op op = state.tasks[step.task].op;
    if (op != step.op) return diverge(index, "expected " + describe(step) + ", but got " + std::string(to_string(op)));
    return step.task;
  }

  std::uint32_t pick_number(const RunState& state, const Question& question) override {
    if (question.kind == Question::Kind::choice) {
      const Event* const event = next_event(state, Event::Kind::choice);
      return event != nullptr ? static_cast<std::uint32_t>(event->values[0]) : 0;
    }
    const std::size_t index = state.schedule.steps.size() - 1;
    return index < expected_.steps.size() ? answer_from_value(question, expected_.steps[index].value) : 0;
  }

  std::chrono::nanoseconds read_clock(const RunState& state) override {
    const Event* const event = next_event(state, Event::Kind::clock);
    if (event != nullptr) clock_offset_ = std::chrono::nanoseconds(event->values[0]) - state.clock;
    return state.clock + clock_offset_;
  }

  std::optional<Divergence> finish_run(const RunState& state) override {
    const std::size_t count = state.schedule.steps.size();
    if (!divergence_ && check_last_step(state) && count < expected_.steps.size() && !failed_while_others_ran(state)) {
      diverge(count, "expected " + describe(expected_.steps[count]) + ", but the run has ended");
    }
    return divergence_;
  }

 private:
  /// On OS threads a failure does not stop the recording at once, as it stops a simulated run.
  bool failed_while_others_ran(const RunState& state) const {
    return !expected_.complete && state.can_run(state.current);
  }

  TaskId diverge(std::size_t step, std::string reason) {
    divergence_ = Divergence{step, std::move(reason)};
    return no_task;
  }

  const Event* next_event(const RunState& state, Event::Kind kind) const {
    const std::size_t step = state.schedule.steps.size() - 1;
    const std::size_t index = expected_event_ + (state.schedule.events.size() - actual_event_);
    if (index >= expected_.events.size()) return nullptr;
    const Event& event = expected_.events[index];
    return event.kind == kind && event.step == step ? &event : nullptr;
  }

  bool check_last_step(const RunState& state) {
    const std::size_t index = state.schedule.steps.size() - 1;
    if (index >= expected_.steps.size()) {
      if (expected_.complete) diverge(index, "the schedule is empty");
      return !expected_.complete;
    }
    const Step& step = state.schedule.steps[index];
    Step wanted = expected_.steps[index];
    // A schedule read at a breakpoint or a crash may end with a step whose value was not yet known.
    if (!expected_.complete && index + 1 == expected_.steps.size()) wanted.value = step.value;
    if (step != wanted) {
      diverge(index, "expected " + describe(wanted) + ", but got " + describe(step));
      return false;
    }
    const std::vector<Event>& actual = state.schedule.events;
    for (; expected_event_ < expected_.events.size() && expected_.events[expected_event_].step <= index;
         ++expected_event_) {
      const Event& event = expected_.events[expected_event_];
      const bool present = actual_event_ < actual.size();
      if (!present || !same_content(event, actual[actual_event_])) {
        diverge(index, "expected that " + event.thread.str() + " " + describe(event) + ", but it " +
                           (present ? describe(actual[actual_event_]) : "does not"));
        return false;
      }
      ++actual_event_;
    }
    if (actual_event_ < actual.size() && !was_in_flight(index)) {
      diverge(index, actual[actual_event_].thread.str() + " unexpectedly " + describe(actual[actual_event_]));
      return false;
    }
    actual_event_ = actual.size();
    return true;
  }

  /// Whether the schedule was cut while this step was its thread's latest, and so may lack some of its events.
  bool was_in_flight(std::size_t index) const {
    const auto later = std::span(expected_.steps).subspan(index + 1);
    return !expected_.complete && !std::ranges::contains(later, expected_.steps[index].task, &Step::task);
  }

  const Schedule& expected_;
  std::size_t expected_event_ = 0;
  std::size_t actual_event_ = 0;
  std::chrono::nanoseconds clock_offset_{};
  std::optional<Divergence> divergence_;
};

}  // namespace

Outcome replay(const Schedule& schedule, const Body& body, const RunOptions& options) {
  StrictReplay strategy(schedule);
  return run(strategy, body, options);
}

}  // namespace reweave::sim
