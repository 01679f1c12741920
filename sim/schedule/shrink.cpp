#include <reweave/sim/replay.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/schedule/script.h"
#include "sim/strategy/plain.h"
#include "sim/strategy/random.h"

namespace reweave::sim {
namespace {

using Turn = Script::Turn;

/// After its turns, switches at random whenever a thread blocks, and preempts about `preemptions` times in `steps`.
class SparseWalk final : public ScriptFollower {
 public:
  SparseWalk(const Script& script, Random& random, std::uint32_t preemptions, std::uint64_t steps)
      : ScriptFollower(script), random_(random), preemptions_(preemptions), steps_(steps) {}

 private:
  TaskId improvise(const RunState& state) override {
    const bool carry_on = state.current_can_continue() && random_.below(steps_) >= preemptions_;
    return carry_on ? pick_plainly(state) : random_.among(state.runnable);
  }

  Random& random_;
  std::uint32_t preemptions_;
  std::uint64_t steps_;
};

/// Edits a failing script, keeping each edit that still fails and is simpler.
class Shrinker {
 public:
  Shrinker(const Body& body, const SameFailure& same_failure, const ShrinkOptions& options)
      : body_(body), same_failure_(same_failure), options_(options), random_(options.seed) {}

  /// The simplest failing schedule found, or nothing if the script does not fail.
  std::optional<Schedule> minimise(const Script& script) {
    if (!attempt(script)) return std::nullopt;
    descend();
    // Edits reach only a local minimum. A fresh schedule with fewer preemptions often fails too.
    for (std::uint32_t misses = 0; cost_.preemptions > 0 && has_budget(); ++misses) {
      if (misses > 50 * cost_.steps) break;
      if (!try_fresh_walk()) continue;
      descend();
      misses = 0;
    }
    return schedule_;
  }

 private:
  struct Cost {
    std::uint32_t preemptions = ~0U;
    std::uint64_t oddities = 0;  ///< Non-zero choices, and spurious wakes.
    std::uint64_t steps = 0;
    std::uint64_t turns = 0;

    auto operator<=>(const Cost&) const = default;
  };

  bool has_budget() const { return runs_ < options_.max_runs && steps_ < options_.max_total_steps; }

  bool attempt(const Script& script) {
    ScriptFollower follower(script);
    return attempt(follower);
  }

  bool attempt(ScriptFollower& follower) {
    if (runs_ > 0 && !has_budget()) return false;
    Outcome outcome = run(follower, body_, options_.run);
    ++runs_;
    steps_ += outcome.steps();
    const auto oddities = std::ranges::count_if(outcome.schedule.events, [](const Event& event) {
      return event.kind == Event::Kind::spurious || (event.kind == Event::Kind::choice && event.values[0] != 0);
    });
    const Cost cost{outcome.preemptions, static_cast<std::uint64_t>(oddities), outcome.steps(),
                    follower.taken().size()};
    if (cost >= cost_ || !same_failure_(outcome)) return false;
    cost_ = cost;
    best_ = {follower.taken(), script_of(outcome.schedule).numbers};
    schedule_ = std::move(outcome.schedule);
    return true;
  }

  void descend() {
    for (Cost before; cost_ < before && has_budget();) {
      before = cost_;
      cut_tail();
      in_chunks([&] { return best_.turns.size(); }, unpreempt);
      in_chunks([&] { return best_.numbers.size(); }, zero_numbers);
      if (cost_ < before) continue;
      in_chunks([&] { return best_.turns.size(); }, drop_turns);
      merge_turns();
    }
  }

  /// Looks for a short beginning after which the plain schedule fails.
  void cut_tail() {
    for (std::size_t kept = 0; kept < best_.turns.size(); kept += 1 + kept / 2) {
      Script script = best_;
      script.turns.resize(kept);
      if (attempt(script)) return;
    }
  }

  /// Applies `edit` to ever smaller ranges of a list, for a quarter of the budget at most.
  template <class Size>
  void in_chunks(Size size, bool (*edit)(Script&, std::size_t begin, std::size_t end)) {
    const std::uint32_t last_run = runs_ + options_.max_runs / 4;
    for (std::size_t chunk = size(); chunk > 0; chunk /= 2) {
      for (std::size_t begin = 0; begin < size() && runs_ <= last_run && has_budget(); begin += chunk) {
        Script script = best_;
        if (edit(script, begin, std::min(begin + chunk, size()))) attempt(script);
      }
    }
  }

  static bool unpreempt(Script& script, std::size_t begin, std::size_t end) {
    bool changed = false;
    for (Turn& turn : std::span(script.turns).subspan(begin, end - begin)) {
      changed |= std::exchange(turn.steps, Turn::until_blocked) != Turn::until_blocked;
    }
    return changed;
  }

  static bool drop_turns(Script& script, std::size_t begin, std::size_t end) {
    erase_range(script.turns, begin, end);
    return true;
  }

  static bool zero_numbers(Script& script, std::size_t begin, std::size_t end) {
    erase_range(script.numbers, begin, end);
    return true;
  }

  template <class Items>
  static void erase_range(Items& items, std::size_t begin, std::size_t end) {
    items.erase(std::next(items.begin(), static_cast<std::ptrdiff_t>(begin)),
                std::next(items.begin(), static_cast<std::ptrdiff_t>(end)));
  }

  /// Joins each preempted turn with its thread's next, at the place of either.
  void merge_turns() {
    for (std::size_t first = 0; first < best_.turns.size() && has_budget(); ++first) {
      const Turn turn = best_.turns[first];
      std::size_t second = first + 1;
      while (second < best_.turns.size() && best_.turns[second].task != turn.task) ++second;
      if (turn.steps == Turn::until_blocked || second == best_.turns.size()) continue;
      const std::uint32_t more = best_.turns[second].steps;
      for (const auto& [kept, dropped] : {std::pair(first, second), std::pair(second, first)}) {
        Script script = best_;
        script.turns[kept].steps = more == Turn::until_blocked ? more : turn.steps + more;
        erase_range(script.turns, dropped, dropped + 1);
        if (attempt(script)) break;
      }
    }
  }

  bool try_fresh_walk() {
    Script script = best_;
    script.turns.resize(random_.one_in(2) ? 0 : random_.below(script.turns.size()));
    SparseWalk walk(script, random_, random_.below(std::min(cost_.preemptions, 4U)), cost_.steps);
    return attempt(walk);
  }

  const Body& body_;
  const SameFailure& same_failure_;
  const ShrinkOptions& options_;
  Random random_;
  std::uint32_t runs_ = 0;
  std::uint64_t steps_ = 0;
  Script best_;
  Cost cost_;
  Schedule schedule_;
};

}  // namespace

Outcome shrink(const Schedule& schedule, const Body& body, const SameFailure& same_failure,
               const ShrinkOptions& options) {
  const std::optional<Schedule> simplest = Shrinker(body, same_failure, options).minimise(script_of(schedule));
  Outcome outcome = replay(simplest ? *simplest : schedule, body, options.run);
  if (!outcome.divergence && !same_failure(outcome)) {
    outcome.divergence = Divergence{outcome.steps(), "the schedule does not fail"};
  }
  return outcome;
}

}  // namespace reweave::sim
