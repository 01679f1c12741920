#include <algorithm>
#include <vector>

#include "sim/strategy/plain.h"
#include "sim/strategy/race_analysis.h"

namespace reweave::sim {
namespace {

/// Depth-first search that runs the program again for each branch.
///
/// With reduction, a branch is opened only to reverse a race (source sets), and a thread whose step was already tried
/// at an ancestor sleeps until something conflicts with it (sleep sets). Sleep sets are unsound under a preemption
/// bound, so there each race also opens a branch where the racing turn began, at no extra preemption.
class Exhaustive final : public Strategy {
 public:
  explicit Exhaustive(const ExhaustiveOptions& options) : options_(options) {}

  Coverage coverage() const override {
    if (!exhausted_) return Coverage::partial;
    return cut_ ? Coverage::bounded : Coverage::complete;
  }

  void start_run() override {
    exhausted_ = false;
    known_steps_ = nodes_.size();
    steps_.assign(1, {});
    pauses_.clear();
    notifiers_.clear();
    latest_.assign(1, 0);
    next_number_ = 0;
    restless_ = no_task;
    spurious_used_ = redundant_ = paused_ = false;
    divergence_.reset();
  }

  TaskId pick_task(const RunState& state) override {
    close_step(state);
    const std::size_t depth = steps_.size() - 1;
    if (depth == nodes_.size() && !redundant_) add_node(state);
    const TaskId next = depth < nodes_.size() ? nodes_[depth].chosen().task : pick_plainly(state);
    if (!state.can_run(next) || (depth < nodes_.size() && nodes_[depth].chosen().op != state.tasks[next].op)) {
      divergence_ = Divergence{steps_.size(), "the same decisions gave a different run before"};
      return no_task;
    }
    const TaskState& pending = state.tasks[next];
    if (pending.is_pausing()) ++pauses_[next];
    paused_ |= pending.op == Op::yield || pending.deadline != sync::detail::never;
    steps_.push_back(next_step_of(state, next));
    latest_[next] = static_cast<std::uint32_t>(depth + 1);
    return next;
  }

  std::uint32_t pick_number(const RunState& /*state*/, const Question& question) override {
    const bool is_spurious = question.kind == Question::Kind::spurious_wake;
    if (redundant_ || question.kind == Question::Kind::failed_try || (is_spurious && spurious_used_)) return 0;
    if (next_number_ == numbers_.size()) numbers_.push_back({steps_.size() - 1, 0, question.n});
    const std::uint32_t answer = numbers_[next_number_++].value;
    spurious_used_ |= is_spurious && answer != 0;
    return answer;
  }

  std::optional<Divergence> finish_run(const RunState& state) override {
    if (!divergence_ && steps_.size() - 1 < nodes_.size()) {
      divergence_ = Divergence{steps_.size(), "the same decisions gave a longer run before"};
    }
    if (!divergence_) {
      close_step(state);
      open_branches(state);
    }
    backtrack();
    return divergence_;
  }

 private:
  /// A thread may pause, or reread, this often before it must let every other thread go first.
  static constexpr std::uint32_t free_pauses = 2;
  static constexpr std::uint32_t free_rereads = 8;

  enum class Status : std::uint8_t { closed, open, done, asleep, over_bound };

  struct Branch : Footprint {
    Status status = Status::closed;
  };

  /// The decision of who takes a step. Node i decides step i + 1.
  struct Node {
    std::vector<Branch> branches;
    std::size_t taken = 0;
    bool begins_turn = false;  ///< Whether leaving the previous step's thread costs no preemption.

    Branch& chosen() { return branches[taken]; }
  };

  struct Number {
    std::size_t step = 0;
    std::uint32_t value = 0;
    std::uint32_t n = 0;
  };

  bool uses_sleep_sets() const { return options_.reduce && !options_.max_preemptions; }

  Footprint next_step_of(const RunState& state, TaskId task) const {
    Footprint step = footprint_of(state, task);
    const TaskState& pending = state.tasks[task];
    if (pending.steps == 0) step.enabler = latest_[task];
    if (step.op == Op::join) step.enabler = latest_[pending.joins];
    if (step.op == Op::wake && pending.notified && task != restless_) step.enabler = notifiers_[task];
    return step;
  }

  /// Notes what the last step turned out to do.
  void close_step(const RunState& state) {
    const auto step = static_cast<std::uint32_t>(steps_.size() - 1);
    const Step& taken = state.schedule.steps.back();
    if (taken.op == Op::wait && taken.value != 0) restless_ = taken.task;
    if (taken.op == Op::wake && taken.task == restless_) restless_ = no_task;
    latest_.resize(state.tasks.size(), step);
    pauses_.resize(state.tasks.size());
    notifiers_.resize(state.tasks.size(), Footprint::no_step);
    for (TaskId task = 0; task < state.tasks.size(); ++task) {
      const bool notified = state.tasks[task].op == Op::wake && state.tasks[task].notified;
      notifiers_[task] = notified ? std::min(notifiers_[task], step) : Footprint::no_step;
    }
    steps_.back().destroys = std::ranges::contains(state.objects, step + 1, &ObjectState::destroyed_at);
    if (step > 0 && step <= nodes_.size()) nodes_[step - 1].chosen().destroys |= steps_.back().destroys;
  }

  bool is_spinning(const RunState& state, TaskId task) const {
    const TaskState& pending = state.tasks[task];
    return (pending.is_pausing() && pauses_[task] >= free_pauses) || pending.rereads >= free_rereads ||
           (task == state.current && state.quiet_steps % 1'021 == 1'020);
  }

  void add_node(const RunState& state) {
    Node node{.begins_turn = !state.current_can_continue() || is_spinning(state, state.current)};
    for (const TaskId task : state.runnable) {
      if (!is_spinning(state, task)) node.branches.push_back({next_step_of(state, task)});
    }
    if (node.branches.size() < state.runnable.size() && state.runnable.size() > 1) cut_ = paused_ = true;
    if (node.branches.empty()) node.branches.push_back({next_step_of(state, next_in_turn(state))});
    // The current thread first, and then the others in turn.
    std::ranges::sort(node.branches, {}, [&](const Branch& branch) { return branch.task - state.current; });

    const bool at_bound = options_.max_preemptions && state.preemptions >= *options_.max_preemptions;
    for (Branch& branch : node.branches) {
      if (at_bound && !node.begins_turn && branch.task != state.current) branch.status = Status::over_bound;
      if (const Branch* const earlier = sleeper(branch.task)) {
        branch.status = Status::asleep;
        branch.destroys = earlier->destroys;
      }
    }
    const auto first = std::ranges::find(node.branches, Status::closed, &Branch::status);
    // If everyone sleeps, the rest of this run has been seen. It still finishes, so that it leaks nothing.
    redundant_ = first == node.branches.end();
    if (redundant_) return;
    first->status = Status::done;
    node.taken = static_cast<std::size_t>(first - node.branches.begin());
    nodes_.push_back(std::move(node));
  }

  /// The task's branch at the parent node, if trying it here would only repeat that.
  const Branch* sleeper(TaskId task) {
    if (!uses_sleep_sets() || paused_ || nodes_.empty() || task == steps_.back().task) return nullptr;
    const std::vector<Branch>& branches = nodes_.back().branches;
    const auto branch = std::ranges::find(branches, task, &Branch::task);
    if (branch == branches.end() || (branch->status != Status::done && branch->status != Status::asleep))
      return nullptr;
    const bool is_timed = branch->op == Op::yield || branch->op == Op::sleep;
    return is_timed || conflict(*branch, steps_.back()) ? nullptr : &*branch;
  }

  void open(Branch& branch) {
    if (branch.status == Status::closed) branch.status = Status::open;
    if (branch.status == Status::over_bound) cut_ = true;
  }

  void open_all(Node& node) {
    for (Branch& branch : node.branches) open(branch);
  }

  void open_branches(const RunState& state) {
    // Time and the bounds on spinning tie every thread to every other, so a run with pauses is not reduced.
    if (!options_.reduce || paused_) {
      for (Node& node : nodes_) open_all(node);
      return;
    }
    const std::size_t taken = steps_.size();
    for (TaskId task = 0; task < state.tasks.size(); ++task) {
      if (!state.tasks[task].finished && !(task == state.current && state.can_run(task)))
        steps_.push_back(next_step_of(state, task));
    }
    // A failure cut off the threads that could still run.
    if (!state.runnable.empty() && !nodes_.empty()) open_all(nodes_.back());
    const Waits waits = options_.max_preemptions ? Waits::reported : Waits::ignored;
    for (const Race& race : find_races(state, steps_, taken, known_steps_, waits)) {
      if (race.first == 0 || race.first > nodes_.size()) continue;
      options_.max_preemptions ? reverse_within_bound(race) : reverse(race);
    }
  }

  void reverse(const Race& race) {
    Node& node = nodes_[race.first - 1];
    Branch* opener = nullptr;
    for (Branch& branch : node.branches) {
      if (!std::ranges::contains(race.openers, branch.task)) continue;
      if (branch.status != Status::closed) return;
      opener = &branch;
    }
    opener != nullptr ? open(*opener) : open_all(node);
  }

  void reverse_within_bound(const Race& race) {
    std::size_t index = race.first - 1;
    open_all(nodes_[index]);
    while (index > 0 && !nodes_[index].begins_turn && nodes_[index].chosen().task == nodes_[index - 1].chosen().task)
      --index;
    open_all(nodes_[index]);
  }

  /// Moves to the next branch, deepest first. A step's numbers are deeper than its node.
  void backtrack() {
    for (;;) {
      for (; !numbers_.empty() && numbers_.back().step >= nodes_.size(); numbers_.pop_back()) {
        if (++numbers_.back().value < numbers_.back().n) return;
      }
      if (nodes_.empty()) break;
      Node& node = nodes_.back();
      const auto branch = std::ranges::find(node.branches, Status::open, &Branch::status);
      if (branch != node.branches.end()) {
        branch->status = Status::done;
        node.taken = static_cast<std::size_t>(branch - node.branches.begin());
        return;
      }
      nodes_.pop_back();
    }
    exhausted_ = true;
  }

  ExhaustiveOptions options_;
  std::vector<Node> nodes_;
  std::vector<Number> numbers_;
  bool exhausted_ = false;
  bool cut_ = false;  ///< Whether a bound has ever ruled out a branch.

  std::size_t known_steps_ = 0;  ///< Before this, the run repeats the last one.
  std::vector<Footprint> steps_;
  std::vector<std::uint32_t> latest_;     ///< Each task's last step, or its spawn.
  std::vector<std::uint32_t> notifiers_;  ///< The step that notified each waiting task.
  std::vector<std::uint32_t> pauses_;
  std::size_t next_number_ = 0;
  bool spurious_used_ = false;  ///< A run has at most one spurious wake, or a wait loop would never end.
  TaskId restless_ = no_task;   ///< In a wait that may end spuriously, and so does not depend on being notified.
  bool redundant_ = false;
  bool paused_ = false;
  std::optional<Divergence> divergence_;
};

}  // namespace

std::unique_ptr<Strategy> make_exhaustive(const ExhaustiveOptions& options) {
  return std::make_unique<Exhaustive>(options);
}

}  // namespace reweave::sim
