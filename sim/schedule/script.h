#pragma once

#include <reweave/sim/strategy.h>

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::sim {

/// A schedule's decisions alone, in a form that still means something after an edit.
struct Script {
  /// A thread runs for some steps, or until it can no longer simply continue.
  struct Turn {
    static constexpr std::uint32_t until_blocked = ~0U;

    TaskId task = 0;
    std::uint32_t steps = until_blocked;
  };

  /// Where a number was picked: at a thread's nth choice, or as the Step::value of its nth step.
  struct Place {
    bool is_choice = false;
    TaskId task = 0;
    std::uint32_t nth = 0;

    auto operator<=>(const Place&) const = default;
  };

  std::vector<Turn> turns;                 ///< From step 1.
  std::map<Place, std::uint32_t> numbers;  ///< Any other is 0.
};

/// The script that gives exactly this schedule.
Script script_of(const Schedule& schedule);

std::string to_token(const Script& script);
/// Throws std::invalid_argument if the text is not a token.
Script parse_token(std::string_view token);

/// Follows a script. It passes over a turn whose thread cannot run, and after the last turn it picks plainly.
class ScriptFollower : public Strategy {
 public:
  explicit ScriptFollower(const Script& script) : script_(script) {}

  void start_run() override;
  TaskId pick_task(const RunState& state) override;
  std::uint32_t pick_number(const RunState& state, const Question& question) override;

  /// The turns of the last run. Only those that were preempted have a number of steps.
  const std::vector<Script::Turn>& taken() const { return taken_; }
  /// The first step at which a turn was passed over or cut short.
  std::optional<std::uint64_t> first_misfit() const { return first_misfit_; }
  bool has_turns_left() const;

 protected:
  /// Picks once the turns have run out.
  virtual TaskId improvise(const RunState& state);

 private:
  TaskId follow(const RunState& state);

  const Script& script_;
  std::size_t turn_ = 0;
  std::uint32_t steps_in_turn_ = 0;
  std::vector<std::uint32_t> choices_made_;
  std::vector<Script::Turn> taken_;
  std::optional<std::uint64_t> first_misfit_;
};

}  // namespace reweave::sim
