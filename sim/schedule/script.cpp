#include "sim/schedule/script.h"

#include <reweave/sim/replay.h>

#include <charconv>
#include <stdexcept>

#include "sim/strategy/plain.h"

namespace reweave::sim {
namespace {

std::uint32_t& count_for(std::vector<std::uint32_t>& counts, TaskId task) {
  if (task >= counts.size()) counts.resize(task + 1);
  return counts[task];
}

/// Reads a token: "s", then ".TASKxSTEPS" for each turn, then ".TASKcNTH=VALUE" or ".TASKvNTH=VALUE" for each number.
class TokenReader {
 public:
  explicit TokenReader(std::string_view token) : token_(token), rest_(token) {}

  bool at_end() const { return rest_.empty(); }

  char letter(std::string_view allowed) {
    if (rest_.empty() || !allowed.contains(rest_.front())) refuse();
    const char found = rest_.front();
    rest_.remove_prefix(1);
    return found;
  }

  std::uint32_t number() {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) refuse();
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

 private:
  [[noreturn]] void refuse() const {
    throw std::invalid_argument("not a replay token: it goes wrong at character " +
                                std::to_string(token_.size() - rest_.size() + 1));
  }

  std::string_view token_;
  std::string_view rest_;
};

}  // namespace

Script script_of(const Schedule& schedule) {
  Script script;
  std::vector<std::uint32_t> steps_taken;
  for (const Step& step : schedule.steps) {
    const std::uint32_t nth = ++count_for(steps_taken, step.task);
    if (step.value != 0 && step.op != Op::spawn && step.op != Op::join)
      script.numbers[{false, step.task, nth}] = step.value;
    if (&step == schedule.steps.data()) continue;
    if (script.turns.empty() || script.turns.back().task != step.task) script.turns.push_back({step.task, 0});
    ++script.turns.back().steps;
  }
  std::vector<std::uint32_t> choices_made;
  for (const Event& event : schedule.events) {
    if (event.kind != Event::Kind::choice || event.step >= schedule.steps.size()) continue;
    const TaskId task = schedule.steps[event.step].task;
    const std::uint32_t nth = ++count_for(choices_made, task);
    if (event.values[0] != 0) script.numbers[{true, task, nth}] = static_cast<std::uint32_t>(event.values[0]);
  }
  return script;
}

std::string to_token(const Script& script) {
  std::string token = "s";
  for (const Script::Turn& turn : script.turns)
    token += "." + std::to_string(turn.task) + "x" + std::to_string(turn.steps);
  for (const auto& [place, value] : script.numbers) {
    token += "." + std::to_string(place.task) + (place.is_choice ? "c" : "v") + std::to_string(place.nth) + "=" +
             std::to_string(value);
  }
  return token;
}

Script parse_token(std::string_view token) {
  TokenReader reader(token);
  reader.letter("s");
  Script script;
  while (!reader.at_end()) {
    reader.letter(".");
    const TaskId task = reader.number();
    const char kind = reader.letter("xcv");
    const std::uint32_t count = reader.number();
    if (kind == 'x') {
      script.turns.push_back({task, count});
    } else {
      reader.letter("=");
      script.numbers[{kind == 'c', task, count}] = reader.number();
    }
  }
  return script;
}

void ScriptFollower::start_run() {
  turn_ = 0;
  steps_in_turn_ = 0;
  choices_made_.clear();
  taken_.clear();
  first_misfit_.reset();
}

bool ScriptFollower::has_turns_left() const {
  return turn_ + 1 < script_.turns.size() ||
         (turn_ < script_.turns.size() && steps_in_turn_ < script_.turns[turn_].steps);
}

TaskId ScriptFollower::follow(const RunState& state) {
  for (; turn_ < script_.turns.size(); ++turn_, steps_in_turn_ = 0) {
    const Script::Turn& turn = script_.turns[turn_];
    if (steps_in_turn_ == turn.steps) continue;
    const bool open_ended = turn.steps == Script::Turn::until_blocked && steps_in_turn_ > 0;
    if (open_ended ? state.current_can_continue() && pick_plainly(state) == turn.task : state.can_run(turn.task)) {
      ++steps_in_turn_;
      return turn.task;
    }
    if (!first_misfit_) first_misfit_ = state.schedule.steps.size();
  }
  return improvise(state);
}

TaskId ScriptFollower::improvise(const RunState& state) { return pick_plainly(state); }

TaskId ScriptFollower::pick_task(const RunState& state) {
  const TaskId next = follow(state);
  const bool could_continue = state.current_can_continue();
  if (taken_.empty() || next != state.current || !could_continue) {
    if (!taken_.empty() && !could_continue) taken_.back().steps = Script::Turn::until_blocked;
    taken_.push_back({next, 0});
  }
  ++taken_.back().steps;
  return next;
}

std::uint32_t ScriptFollower::pick_number(const RunState& state, const Question& question) {
  const bool is_choice = question.kind == Question::Kind::choice;
  const std::uint32_t nth = is_choice ? ++count_for(choices_made_, state.current) : state.tasks[state.current].steps;
  const auto entry = script_.numbers.find({is_choice, state.current, nth});
  if (entry == script_.numbers.end() || question.kind == Question::Kind::failed_try) return 0;
  return is_choice ? entry->second : answer_from_value(question, entry->second);
}

std::string to_token(const Schedule& schedule) { return to_token(script_of(schedule)); }

Outcome replay_token(std::string_view token, const Body& body, const RunOptions& options) {
  const Script script = parse_token(token);
  ScriptFollower follower(script);
  Outcome outcome = run(follower, body, options);
  if (follower.first_misfit() || follower.has_turns_left()) {
    outcome.divergence = Divergence{follower.first_misfit().value_or(outcome.steps()), "the token's thread cannot run"};
  }
  return outcome;
}

}  // namespace reweave::sim
