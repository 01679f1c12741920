#pragma once

#include <reweave/sim/strategy.h>

#include <algorithm>
#include <cstdint>

namespace reweave::sim {

/// Whether the run has gone so long without progress that some thread may be spinning for one that is being starved.
inline bool needs_fairness(const RunState& state) { return state.idle_steps > 200 || state.quiet_steps > 10'000; }

/// The first runnable task after the current one, going round. A wait is left to be notified while others can run.
inline TaskId next_in_turn(const RunState& state) {
  const bool fair = needs_fairness(state);
  return std::ranges::min(state.runnable, {}, [&](TaskId task) {
    const TaskState& candidate = state.tasks[task];
    const bool last_resort = !fair && candidate.op == Op::wake && !candidate.notified;
    return std::pair(last_resort, task - state.current - 1);
  });
}

/// The schedule taken when nothing else is asked for: a thread runs until it blocks or pauses, and then the next by
/// number takes over. It preempts only a thread that seems to be spinning.
inline TaskId pick_plainly(const RunState& state) {
  const bool spinning = state.tasks[state.current].rereads > 16 || state.quiet_steps % 1'021 == 1'020;
  return state.current_can_continue() && !spinning ? state.current : next_in_turn(state);
}

/// The answer to a question that makes a step come out with the given Step::value.
inline std::uint32_t answer_from_value(const Question& question, std::uint32_t value) {
  if (question.kind != Question::Kind::which_waiter) return value != 0 ? 1 : 0;
  const auto waiter = std::ranges::find(question.waiters, value - 1);
  return waiter == question.waiters.end() ? 0 : static_cast<std::uint32_t>(waiter - question.waiters.begin());
}

}  // namespace reweave::sim
