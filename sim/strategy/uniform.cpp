#include <boost/container/flat_map.hpp>
#include <vector>

#include "sim/strategy/sampler.h"

namespace reweave::sim {
namespace {

/// Selectively uniform sampling. The last run tells how often each thread accessed one chosen object. The next access
/// goes to a thread drawn in proportion to what it has left, which makes every order of those accesses equally likely.
class SelectivelyUniform final : public Sampler {
 public:
  using Sampler::Sampler;
  bool watches_every_step() const override { return true; }

 private:
  struct Access {
    ObjectId object = 0;
    TaskId task = 0;
  };

  void start() override {
    accesses_.clear();
    intended_.reset();
  }

  TaskId pick(const RunState& state) override {
    if (!intended_) intended_ = draw_intended();
    allowed_.clear();
    for (const TaskId task : state.runnable) {
      if (!is_on_target(state, task) || state.tasks[task].key == intended_) allowed_.push_back(task);
    }
    const TaskId next = allowed_.empty() ? draw_runnable(state) : random().among(allowed_);
    const TaskState& task = state.tasks[next];
    if (is_access(task)) accesses_.push_back({contested(task), next});
    if (is_on_target(state, next)) {
      const auto entry = remaining_.find(task.key);
      if (entry != remaining_.end() && --entry->second == 0) remaining_.erase(entry);
      intended_.reset();
    }
    return next;
  }

  bool is_on_target(const RunState& state, TaskId task) const {
    const TaskState& pending = state.tasks[task];
    return !remaining_.empty() && is_access(pending) && state.objects[contested(pending)].key == target_;
  }

  std::optional<std::uint64_t> draw_intended() {
    std::uint64_t total = 0;
    for (const auto& [key, count] : remaining_) total += count;
    std::uint64_t ticket = random().below(total);
    for (const auto& [key, count] : remaining_) {
      if (ticket < count) return key;
      ticket -= count;
    }
    return std::nullopt;
  }

  /// The intended thread is blocked behind the others, so one of them must go.
  TaskId draw_runnable(const RunState& state) {
    TaskId drawn = no_task;
    std::uint64_t total = 0;
    for (const TaskId task : state.runnable) {
      const auto entry = remaining_.find(state.tasks[task].key);
      const std::uint32_t weight = entry != remaining_.end() ? entry->second : 1;
      total += weight;
      if (random().below(total) < weight) drawn = task;
    }
    return drawn;
  }

  /// Chooses the next run's object, preferring busy ones that several threads share.
  void learn(const RunState& state) override {
    for (int attempt = 0; attempt < 4 && !accesses_.empty(); ++attempt) {
      const ObjectId object = random().among(accesses_).object;
      target_ = state.objects[object].key;
      remaining_.clear();
      for (const Access& access : accesses_) {
        if (access.object == object) ++remaining_[state.tasks[access.task].key];
      }
      if (remaining_.size() > 1) return;
    }
  }

  std::uint64_t target_ = 0;
  boost::container::flat_map<std::uint64_t, std::uint32_t> remaining_;  ///< By the thread's key.
  std::optional<std::uint64_t> intended_;
  std::vector<Access> accesses_;
  std::vector<TaskId> allowed_;
};

}  // namespace

std::unique_ptr<Sampler> make_uniform(std::uint64_t seed) { return std::make_unique<SelectivelyUniform>(seed); }

}  // namespace reweave::sim
