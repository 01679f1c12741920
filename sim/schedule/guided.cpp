#include <reweave/sim/replay.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "sim/schedule/guide.h"
#include "sim/strategy/plain.h"

namespace reweave::sim {
namespace {

/// A local search over the manner in which each event is reached. It varies those just before the furthest miss.
class GuidedSearch final : public Strategy {
 public:
  explicit GuidedSearch(const Schedule& schedule) : guide_(schedule.events), plan_(guide_.size()), best_plan_(plan_) {}

  void start_run() override {
    guide_.start_run();
    seeded_for_ = guide_.size();
  }
  Freedoms freedoms(Freedoms /*asked*/) const override { return {}; }

  TaskId pick_task(const RunState& state) override {
    guide_.observe(state);
    const std::size_t position = guide_.position();
    if (position == guide_.size()) return pick_plainly(state);
    // A seed for each event, so that changing the way to one leaves the others alone.
    if (std::exchange(seeded_for_, position) != position) random_ = Random(plan_[position].seed);
    return guide_.pick_task(state, plan_[position].manner, random_);
  }

  std::uint32_t pick_number(const RunState& state, const Question& question) override {
    return guide_.pick_number(state, question);
  }

  std::optional<Divergence> finish_run(const RunState& state) override {
    guide_.finish_run(state);
    return guide_.miss() ? std::optional(guide_.miss()->divergence) : std::nullopt;
  }

  /// After a run that missed, prepares the next. False if it is time to give up, and the next is the best so far.
  bool revise() {
    const Guide::Miss& miss = *guide_.miss();
    setbacks_ = miss.position > furthest_ ? 0 : setbacks_ + 1;
    if (miss.position >= furthest_) best_plan_ = plan_;
    furthest_ = std::max(furthest_, miss.position);
    if (miss.learnt && setbacks_ < most_setbacks) return true;
    plan_ = best_plan_;
    if (setbacks_ >= most_setbacks) return false;

    using enum Guide::Manner;
    const Guide::Manner manner = setbacks_ == 0 ? eager : search_.among(std::array{lazy, eager, random, random, free});
    const std::size_t reach = search_.below(std::size_t{1} << search_.below(2 + setbacks_ / 24));
    // What one event needs, later ones like it probably need too.
    const std::size_t end = manner != free && search_.one_in(3) ? plan_.size() : furthest_ + 1;
    for (std::size_t position = furthest_ - std::min(reach, furthest_); position < end; ++position) {
      plan_[position] = {manner, search_.next()};
    }
    return true;
  }

 private:
  static constexpr std::uint32_t most_setbacks = 300;

  struct Way {
    Guide::Manner manner = Guide::Manner::lazy;
    std::uint64_t seed = 0;
  };

  Guide guide_;
  std::vector<Way> plan_;
  std::vector<Way> best_plan_;
  Random search_{1};
  Random random_{1};
  std::size_t seeded_for_ = 0;
  std::size_t furthest_ = 0;
  std::uint32_t setbacks_ = 0;
};

/// Follows a schedule's steps while they fit and then its events; and, except in the first run, departs at some step.
class Nearby final : public Strategy {
 public:
  Nearby(Schedule schedule, std::uint64_t seed)
      : schedule_(std::move(schedule)),
        guide_(schedule_.events),
        random_(seed),
        sampler_(make_strategy("portfolio", seed)) {}

  void start_run() override {
    guide_.start_run();
    sampler_->start_run();
    on_steps_ = true;
    if (last_steps_ == 0) return;
    // Half the departures are near the end, where the failure was.
    const std::uint64_t length = schedule_.steps.empty() ? last_steps_ : std::min(last_steps_, schedule_.steps.size());
    detour_begin_ = length - random_.below(random_.one_in(2) ? length : std::min<std::uint64_t>(length, 32));
    detour_end_ = random_.one_in(2) ? endless : detour_begin_ + 1 + random_.below(8);
  }

  TaskId pick_task(const RunState& state) override {
    guide_.observe(state);
    const std::size_t index = state.schedule.steps.size();
    on_steps_ = on_steps_ && !is_on_detour(index) && fits(state, index);
    if (on_steps_) return schedule_.steps[index].task;
    if (is_on_detour(index)) return sampler_->pick_task(state);
    if (guide_.position() < guide_.size()) return guide_.pick_task(state, Guide::Manner::lazy, random_);
    return last_steps_ == 0 ? pick_plainly(state) : sampler_->pick_task(state);
  }

  std::uint32_t pick_number(const RunState& state, const Question& question) override {
    const std::size_t index = state.schedule.steps.size() - 1;
    if (is_on_detour(index)) return sampler_->pick_number(state, question);
    const bool in_step = question.kind != Question::Kind::choice && on_steps_ && index < schedule_.steps.size();
    return in_step ? answer_from_value(question, schedule_.steps[index].value) : guide_.pick_number(state, question);
  }

  std::optional<Divergence> finish_run(const RunState& state) override {
    last_steps_ = state.schedule.steps.size();
    return sampler_->finish_run(state);
  }

 private:
  static constexpr std::uint64_t endless = ~std::uint64_t{0};

  bool is_on_detour(std::size_t step) const { return step >= detour_begin_ && step < detour_end_; }

  bool fits(const RunState& state, std::size_t index) const {
    if (index >= schedule_.steps.size()) return false;
    const Step& step = schedule_.steps[index];
    return state.can_run(step.task) && state.tasks[step.task].op == step.op;
  }

  Schedule schedule_;
  Guide guide_;
  Random random_;
  std::unique_ptr<Strategy> sampler_;
  std::uint64_t last_steps_ = 0;
  std::uint64_t detour_begin_ = endless;
  std::uint64_t detour_end_ = endless;
  bool on_steps_ = true;
};

}  // namespace

Outcome replay_guided(const Schedule& schedule, const Body& body, const RunOptions& options) {
  // A breakpoint should fire once, in the run that is returned.
  RunOptions quiet = options;
  quiet.breakpoint = {};
  GuidedSearch search(schedule);
  for (std::uint64_t steps = 0; steps < options.max_steps;) {
    Outcome outcome = run(search, body, quiet);
    if (!outcome.divergence && !options.breakpoint.action) return outcome;
    if (!outcome.divergence) return replay(outcome.schedule, body, options);
    if (!search.revise()) break;
    steps += outcome.steps();
  }
  return run(search, body, options);
}

std::unique_ptr<Strategy> make_nearby(Schedule schedule, std::uint64_t seed) {
  return std::make_unique<Nearby>(std::move(schedule), seed);
}

}  // namespace reweave::sim
