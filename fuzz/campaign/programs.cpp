#include "fuzz/campaign/programs.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace reweave::fuzz {
namespace {

constexpr std::array<std::string_view, 3> builds_by_speed{"fast", "asan", "tsan"};

struct TargetShares {
  std::string_view target;
  /// For each build. The parsers of SQL and of traces are fuzzed for memory errors, and have no threads to race.
  std::array<double, builds_by_speed.size()> weights;
};

constexpr std::array target_shares{
    TargetShares{"plans", {34, 15, 7}},
    TargetShares{"graphs", {24, 7, 5}},
    TargetShares{"sql", {3, 2, 0}},
    TargetShares{"traces", {1, 2, 0}},
};

bool allows(std::span<const std::string> names, std::string_view name) {
  return names.empty() || std::ranges::contains(names, name);
}

}  // namespace

std::vector<std::string> target_names() {
  return target_shares | std::views::transform(&TargetShares::target) | std::ranges::to<std::vector<std::string>>();
}

std::vector<std::string> build_names() { return std::ranges::to<std::vector<std::string>>(builds_by_speed); }

std::vector<Program> find_programs(const std::filesystem::path& folder, std::span<const std::string> targets,
                                   std::span<const std::string> builds) {
  std::vector<Program> programs;
  for (const auto& [target, weights] : target_shares) {
    const std::size_t before = programs.size();
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const std::filesystem::path path = folder / builds_by_speed[i] / ("reweave-fuzz-" + std::string(target));
      if (weights[i] == 0 || !allows(targets, target) || !allows(builds, builds_by_speed[i]) || !exists(path)) continue;
      programs.push_back(
          {std::string(target), std::string(builds_by_speed[i]), path, weights[i], programs.size() == before});
    }
  }
  return programs;
}

const Program& next_program(std::span<const Program> programs, const std::map<std::string, double>& seconds_spent) {
  // Every program starts as if it had had this much, so that first turns come in the order of the weights.
  constexpr double head_start = 0.1;
  return *std::ranges::min_element(programs, {}, [&](const Program& program) {
    const auto spent = seconds_spent.find(program.name());
    return (head_start + (spent == seconds_spent.end() ? 0 : spent->second)) / program.weight;
  });
}

Seconds turn_length(const Program& program, Seconds age, Seconds time) {
  const Seconds length = std::min(age / 8, time / 16);
  if (program.grows_corpus) return std::clamp(length, Seconds(0.05), longest_turn);
  // Each turn is a new process, which costs time to start, and whose sanitizer gathers memory as it goes.
  return std::clamp(length, Seconds(0.25), Seconds(45));
}

}  // namespace reweave::fuzz
