#include "sim/strategy/sampler.h"

#include <array>

namespace reweave::sim {

void Sampler::start_run() {
  oddities_ = random_.one_in(4);
  choice_rarity_ = random_.among(std::array<std::uint32_t, 4>{1, 1, 4, 32});
  start();
}

std::uint32_t Sampler::pick_number(const RunState& /*state*/, const Question& question) {
  switch (question.kind) {
    case Question::Kind::choice:
      return random_.one_in(choice_rarity_) ? random_.below(question.n) : 0;
    case Question::Kind::which_waiter:
      return random_.below(question.n);
    case Question::Kind::spurious_wake:
    case Question::Kind::late_wake:
      return oddities_ && random_.one_in(6) ? 1 : 0;
    case Question::Kind::failed_try:
      break;
  }
  return 0;
}

std::optional<Divergence> Sampler::finish_run(const RunState& state) {
  expected_steps_ = state.schedule.steps.size();
  learn(state);
  return std::nullopt;
}

}  // namespace reweave::sim
