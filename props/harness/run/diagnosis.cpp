#include "props/harness/run/diagnosis.h"

#include <reweave/sim/strategy.h>

#include <format>
#include <set>

#include "engine/plan/describe.h"
#include "engine/plan/properties.h"
#include "props/harness/checkers/checker.h"
#include "props/harness/trial.h"
#include "props/trace/narrate.h"
#include "props/trace/rows.h"

namespace reweave::props {
namespace {

using engine::NodeId;
using engine::PlanNode;

/// A node's rows over all its threads, in any order.
struct RowBag {
  std::uint64_t rows = 0;
  std::uint64_t hash = 0;

  bool operator==(const RowBag&) const = default;
};

/// Equal for values that two right runs may give in each other's place.
std::uint64_t tolerant_hash(const engine::Datum& datum) {
  Value value = any_spelling(to_value(datum));
  if (const auto* real = std::get_if<double>(&value)) value = std::format("{:.6g}", *real);
  return hash_of(value);
}

class BagCollector final : public engine::Observer {
 public:
  explicit BagCollector(const engine::PreparedPlan& plan) : claims_(derive_properties(plan.plan())), outputs_(plan) {}

  void on_open(engine::TaskId task, const PlanNode& node) override { ++outputs_.at(node.id, task).unfinished; }
  void on_end(engine::TaskId task, const PlanNode& node) override { --outputs_.at(node.id, task).unfinished; }

  void on_batch(engine::TaskId task, const PlanNode& node, const engine::Batch& output) override {
    RowBag& bag = outputs_.at(node.id, task).bag;
    bag.rows += output.rows;
    for (std::uint32_t row = 0; row < output.rows; ++row) {
      std::uint64_t hash = 1;
      for (const engine::Vector& column : output.columns) hash = scramble(hash + tolerant_hash(column.at(row)));
      bag.hash += hash;
    }
  }

  /// Nothing unless the node was read to its end, on every thread and every time.
  std::optional<RowBag> bag_of(NodeId node) const {
    const bool replicated = claims_[node].distribution == engine::Distribution::replicated;
    RowBag total;
    for (const Output& output : outputs_.of(node)) {
      if (output.unfinished > 0) return std::nullopt;
      total = replicated ? output.bag : RowBag{total.rows + output.bag.rows, total.hash + output.bag.hash};
    }
    return total;
  }

 private:
  struct Output {
    RowBag bag;
    std::uint64_t unfinished = 0;
  };

  std::vector<engine::Properties> claims_;
  PerThread<Output> outputs_;
};

/// Why a node's rows may rightly depend on the DOP, until some node above makes up for it.
struct Unsettled {
  bool partial_aggregate = false;
  bool local_limit = false;
  std::set<NodeId> bitmaps;

  bool any() const { return partial_aggregate || local_limit || !bitmaps.empty(); }

  void include(const Unsettled& input) {
    partial_aggregate |= input.partial_aggregate;
    local_limit |= input.local_limit;
    bitmaps.insert(input.bitmaps.begin(), input.bitmaps.end());
  }

  void pass_through(const PlanNode& node, bool parallel) {
    const engine::Operation& operation = node.operation;
    const engine::Aggregate* aggregate = std::get_if<engine::HashAggregate>(&operation);
    if (aggregate == nullptr) aggregate = std::get_if<engine::StreamAggregate>(&operation);
    if (aggregate != nullptr) partial_aggregate = aggregate->phase == engine::AggregatePhase::partial;
    const auto* sort = std::get_if<engine::Sort>(&operation);
    if (std::holds_alternative<engine::Top>(operation) || (sort != nullptr && sort->limit)) local_limit = parallel;
    if (const auto* scan = std::get_if<engine::Scan>(&operation)) {
      for (const engine::BitmapTest& test : scan->bitmaps) bitmaps.insert(test.join);
    }
    bitmaps.erase(node.id);
  }
};

/// Searches from the leaves up for the first node whose rows should be the same in two runs, and are not.
class DifferenceSearch {
 public:
  DifferenceSearch(const engine::PreparedPlan& plan, const BagCollector& failing, const BagCollector& right)
      : plan_(plan), failing_(failing), right_(right) {
    visit(plan.plan().root);
  }

  const std::optional<NodeId>& first() const { return first_; }

 private:
  Unsettled visit(const PlanNode& node) {
    const bool loops = std::holds_alternative<engine::LoopJoin>(node.operation);
    Unsettled unsettled;
    // How often a loop's inner side runs depends on the threads.
    for (const PlanNode& input : std::span(node.inputs).first(loops ? 1 : node.inputs.size()))
      unsettled.include(visit(input));
    unsettled.pass_through(node, plan_.branches()[plan_.branches().branch_of(node.id)].parallel);
    const std::optional<RowBag> failing = failing_.bag_of(node.id);
    const std::optional<RowBag> right = right_.bag_of(node.id);
    if (!first_ && !unsettled.any() && failing && right && failing != right) first_ = node.id;
    return unsettled;
  }

  const engine::PreparedPlan& plan_;
  const BagCollector& failing_;
  const BagCollector& right_;
  std::optional<NodeId> first_;
};

/// The same plan with one thread a branch.
Planned at_dop_one(engine::Plan plan, engine::Settings settings, const Recipe& recipe) {
  plan.dop.reset();
  settings.dop = 1;
  return {{std::move(plan), std::move(settings)}, recipe};
}

void remove_bitmaps(PlanNode& node) {
  if (auto* scan = std::get_if<engine::Scan>(&node.operation)) scan->bitmaps.clear();
  if (auto* join = std::get_if<engine::HashJoin>(&node.operation)) join->builds_bitmap = false;
  for (PlanNode& input : node.inputs) remove_bitmaps(input);
}

/// The same operators, run in the plainest way: at DOP 1, with the default sizes and without bitmaps.
Planned plainest_run_of(const Planned& planned) {
  engine::Plan plan = planned.prepared.plan();
  remove_bitmaps(plan.root);
  return at_dop_one(std::move(plan), {}, planned.recipe);
}

std::set<std::string_view> operators_of(const engine::Plan& plan) {
  std::set<std::string_view> names;
  for_each_node(plan.root, [&](const PlanNode& node) { names.insert(operator_name(node)); });
  return names;
}

std::string operators_to_suspect(Subject& subject, const Planned& planned) try {
  std::set<std::string_view> suspects = operators_of(planned.prepared.plan());
  const Planned serial = subject.plan(planned.prepared.settings(), {.kind = Recipe::Kind::serial});
  for (const std::string_view name : operators_of(serial.prepared.plan())) suspects.erase(name);
  return suspects.empty() ? "" : std::format("\nThe serial plan does not use: {:n:}.", suspects);
} catch (const engine::Error&) {
  // A plan that was written by hand may go with SQL that the engine refuses.
  return "";
}

void name_first_difference(Subject& subject, const Planned& planned, const BagCollector& right, Trace& trace) {
  if (trace.scheduler != Scheduler::simulator) return;
  BagCollector failing(planned.prepared);
  if (Trial(subject, planned, &failing).replay(trace.schedule, trace.fault).failure() == nullptr) return;
  const std::optional<NodeId> node = DifferenceSearch(planned.prepared, failing, right).first();
  if (!node) return;
  Failure& failure = *trace.failure;
  failure.diagnosis +=
      std::format("\nThe first operator whose rows differ is {}: {} rows, against {} in the right run.",
                  node_name(planned.prepared, *node), failing.bag_of(*node)->rows, right.bag_of(*node)->rows);
  if (failure.node) return;
  failure.node = node;
  failure.signature += std::format(", from {}", operator_name(planned.prepared.node(*node)));
}

}  // namespace

Blame find_blame(Subject& subject, const Planned& planned, const Mismatch& rows, const std::optional<Fault>& fault) {
  if (rows.question == Question::sqlite && subject.oracle().serial_plan_differs()) return Blame::dialect;
  if (planned.prepared.task_count() == 0) return Blame::plan;
  const Planned alone = at_dop_one(planned.prepared.plan(), planned.prepared.settings(), planned.recipe);
  // Refused memory changes an operator's method on one thread as on many.
  const bool was_refused = fault && fault->kind == FaultKind::refused_memory;
  Trial trial(subject, alone);
  // Even at DOP 1 each branch has a thread, so the plan is to blame only if the schedule makes no difference.
  constexpr int schedules = 4;
  const auto strategy = sim::make_strategy("portfolio", 1);
  for (int i = 0; i < schedules; ++i) {
    const auto same_fault = was_refused ? std::optional(Fault{fault->kind, FromStep{}}) : std::nullopt;
    if (trial.simulate(*strategy, same_fault).failure() == nullptr) return Blame::threads;
  }
  return Blame::plan;
}

void diagnose(Subject& subject, const Planned& planned, Trace& trace) {
  if (!trace.failure || !trace.failure->blame) return;
  std::string& diagnosis = trace.failure->diagnosis;
  switch (*trace.failure->blame) {
    case Blame::dialect:
      diagnosis = "The serial plan differs from SQLite too, so threads are not at fault.";
      return;
    case Blame::plan:
      diagnosis = "This plan is wrong even at DOP 1, so the planner or an operator is at fault." +
                  operators_to_suspect(subject, planned);
      break;
    case Blame::threads:
      diagnosis = "This plan is right at DOP 1.";
  }
  // One defect loses rows in one case and changes them in the next, so the symptom says little of the cause.
  if (Failure& failure = *trace.failure; !failure.node) {
    failure.signature = std::format("{}: blamed on {}", name_of(failure.kind), name_of(*failure.blame));
  }
  const Planned eased = plainest_run_of(planned);
  BagCollector right(eased.prepared);
  if (Trial(subject, eased, &right).simulate(*sim::make_strategy("random", 1)).failure() == nullptr) {
    name_first_difference(subject, planned, right, trace);
  }
}

}  // namespace reweave::props
