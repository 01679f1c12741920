#include <array>
#include <stdexcept>
#include <string>

#include "sim/strategy/sampler.h"
#include "sim/support/hash.h"

namespace reweave::sim {
namespace {

struct Member {
  std::string_view name;
  std::unique_ptr<Sampler> (*make)(std::uint64_t seed);
};

/// In the order of the portfolio's turns. The first three learn nothing from earlier runs, so they suit short searches.
constexpr std::array members{
    Member{"random", make_random},         Member{"bursts", make_bursts}, Member{"pos", make_pos},
    Member{"reads_from", make_reads_from}, Member{"pct", make_pct},       Member{"stall", make_stall},
    Member{"uniform", make_uniform},
};

/// Gives each sampler a run in turn, so that a bug takes at most seven times what the best of them would need.
class Portfolio final : public Strategy {
 public:
  explicit Portfolio(std::uint64_t seed) : seed_(seed) {}

  void start_run() override {
    const std::size_t turn = runs_++ % members.size();
    if (!samplers_[turn]) samplers_[turn] = members[turn].make(mix(seed_, turn));
    active_ = samplers_[turn].get();
    active_->expect_steps(last_steps_);
    active_->start_run();
  }
  Freedoms freedoms(Freedoms asked) const override { return active_->freedoms(asked); }
  bool watches_every_step() const override { return active_->watches_every_step(); }
  TaskId pick_task(const RunState& state) override { return active_->pick_task(state); }
  std::uint32_t pick_number(const RunState& state, const Question& question) override {
    return active_->pick_number(state, question);
  }
  std::optional<Divergence> finish_run(const RunState& state) override {
    last_steps_ = state.schedule.steps.size();
    return active_->finish_run(state);
  }

 private:
  std::uint64_t seed_;
  std::uint64_t runs_ = 0;
  std::uint64_t last_steps_ = 1;
  std::array<std::unique_ptr<Sampler>, members.size()> samplers_;
  Sampler* active_ = nullptr;
};

constexpr auto all_names = [] {
  std::array<std::string_view, members.size() + 2> names{"portfolio"};
  std::ranges::transform(members, names.begin() + 1, &Member::name);
  names.back() = "exhaustive";
  return names;
}();

}  // namespace

std::span<const std::string_view> strategy_names() { return all_names; }

std::unique_ptr<Strategy> make_strategy(std::string_view name, std::uint64_t seed) {
  if (name == all_names.front()) return std::make_unique<Portfolio>(seed);
  if (name == all_names.back()) return make_exhaustive();
  const auto* const member = std::ranges::find(members, name, &Member::name);
  if (member != members.end()) return member->make(seed);
  std::string message = "unknown strategy \"" + std::string(name) + "\"; the strategies are";
  for (const std::string_view known : all_names) message.append(known == all_names.front() ? " " : ", ").append(known);
  throw std::invalid_argument(message);
}

}  // namespace reweave::sim
