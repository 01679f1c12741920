#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "engine/plan/bitmaps.h"
#include "engine/plan/check/checks.h"
#include "engine/plan/columns.h"
#include "engine/plan/properties.h"

namespace reweave::engine {
namespace {

/// Whether the node may lie between the two phases of an aggregate or a top.
bool only_moves_rows(const PlanNode& node) {
  const auto* sort = std::get_if<Sort>(&node.operation);
  return (sort && !sort->limit) || std::holds_alternative<Exchange>(node.operation) ||
         std::holds_alternative<Project>(node.operation);
}

/// The most rows that the node reads from its input, if it stops after some.
std::optional<std::uint64_t> rows_kept_by(const PlanNode& node) {
  if (const auto* sort = std::get_if<Sort>(&node.operation)) return sort->limit;
  const auto* top = std::get_if<Top>(&node.operation);
  if (!top) return std::nullopt;
  return top->limit && *top->limit <= UINT64_MAX - top->offset ? *top->limit + top->offset : UINT64_MAX;
}

bool is_in_phase(const PlanNode* node, AggregatePhase phase) {
  const Aggregate* aggregate = node ? as_aggregate(*node) : nullptr;
  return aggregate && aggregate->phase == phase;
}

/// The output column of `source` that reaches `node` as `column`, through nodes that only move rows.
std::optional<ColumnIndex> column_in(const PlanNode& source, const PlanNode& node, ColumnIndex column) {
  if (&node == &source) return column;
  const std::optional<ColumnOrigin> origin = origin_of(node, column);
  return origin ? column_in(source, node.inputs[0], origin->column) : std::nullopt;
}

/// Whether each call of `global` reads the state of the call at the same place in `partial`.
bool finishes(const PlanNode& global, const PlanNode& partial) {
  const Aggregate& upper = *as_aggregate(global);
  const Aggregate& lower = *as_aggregate(partial);
  auto state = static_cast<ColumnIndex>(lower.keys.size());
  const auto continues = [&](const AggregateCall& call, const AggregateCall& started) {
    return call.function == started.function && call.argument_types == started.argument_types &&
           std::ranges::all_of(call.arguments, [&](ColumnIndex argument) {
             return column_in(partial, global.inputs[0], argument) == state++;
           });
  };
  return std::ranges::equal(upper.calls, lower.calls, continues);
}

class LinkCheck {
 public:
  LinkCheck(const Plan& plan, Faults& faults) : plan_(plan), faults_(faults) {}

  struct Place {
    bool is_parallel = false;
    bool is_in_loop = false;
    /// The nearest node above that does more than move rows.
    const PlanNode* user = nullptr;
  };

  void visit(const PlanNode& node, const Place& place) {
    check_parameters(node);
    check_phases(node, place);
    check_local_top(node, place);
    if (const auto* scan = std::get_if<Scan>(&node.operation)) check_scan(node, *scan, place);
    if (const auto* join = std::get_if<HashJoin>(&node.operation); join && join->builds_bitmap) {
      if (place.is_in_loop) faults_.add(node, "builds a bitmap on the inner side of a loop join");
      if (join->keys.empty()) faults_.add(node, "builds a bitmap but has no keys");
      targets_[node.id] = bitmap_targets(node);
    }
    if (std::holds_alternative<Exchange>(node.operation) && place.is_in_loop) {
      faults_.add(node, "lies on the inner side of a loop join, which each thread runs serially");
    }

    const auto* loop = std::get_if<LoopJoin>(&node.operation);
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const bool is_inner = loop && i == 1;
      if (is_inner) bind(node, *loop);
      visit(node.inputs[i], {is_input_parallel(node, i, place.is_parallel), place.is_in_loop || is_inner,
                             only_moves_rows(node) ? place.user : &node});
    }
    if (!loop) return;
    for (const ParameterBinding& binding : loop->bindings) bound_.erase(binding.slot);
  }

 private:
  void bind(const PlanNode& node, const LoopJoin& loop) {
    for (const ParameterBinding& binding : loop.bindings) {
      if (binding.slot >= plan_.parameter_count) {
        faults_.add(node, std::format("binds parameter {}, but the plan has {}", binding.slot, plan_.parameter_count));
      } else if (!used_slots_.insert(binding.slot).second) {
        faults_.add(node, std::format("binds parameter {}, which is bound elsewhere too", binding.slot));
      }
      bound_[binding.slot] = node.inputs[0].columns[binding.outer_column].type;
    }
  }

  void check_parameters(const PlanNode& node) {
    for (const Expr& expr : expressions_of(node)) {
      if (!expr.reads_parameters()) continue;
      for_each_leaf(expr, [&](const Expr& leaf) {
        if (!leaf.is_parameter()) return;
        const auto found = bound_.find(leaf.slot());
        if (found == bound_.end()) {
          faults_.add(node, std::format("reads parameter {}, which no enclosing loop join binds", leaf.slot()));
        } else if (found->second != leaf.type()) {
          faults_.add(node, std::format("reads parameter {} as {}, but it is {}", leaf.slot(), name_of(leaf.type()),
                                        name_of(found->second)));
        }
      });
    }
  }

  void check_phases(const PlanNode& node, const Place& place) {
    const bool is_partial = is_in_phase(&node, AggregatePhase::partial);
    if (!is_in_phase(place.user, AggregatePhase::global)) {
      if (is_partial) faults_.add(node, "is a partial aggregate with no global one above it");
    } else if (!only_moves_rows(node) && !(is_partial && finishes(*place.user, node))) {
      faults_.add(*place.user, "is a global aggregate, but does not read the states of a partial one with its calls");
    }
  }

  void check_local_top(const PlanNode& node, const Place& place) {
    const std::optional<std::uint64_t> kept = rows_kept_by(node);
    if (!kept || !place.is_parallel) return;
    const auto* top = std::get_if<Top>(&node.operation);
    const std::optional<std::uint64_t> wanted = place.user ? rows_kept_by(*place.user) : std::nullopt;
    if (top && top->offset != 0) {
      faults_.add(node, "skips rows on each of several threads");
    } else if (!wanted || *wanted > *kept) {
      faults_.add(node, "limits the rows of each thread, with no top above it that takes as few in all");
    }
  }

  void check_scan(const PlanNode& node, const Scan& scan, const Place& place) {
    if (scan.parallel && !place.is_parallel) {
      faults_.add(node, place.is_in_loop ? "is a parallel scan on the inner side of a loop join"
                                         : "is a parallel scan, but one thread runs it; put a gather above it");
    }
    for (const BitmapTest& test : scan.bitmaps) {
      const auto found = targets_.find(test.join);
      const auto is_this_test = [&](const BitmapTarget& target) {
        return target.scan == &node && target.columns == test.columns;
      };
      if (found == targets_.end()) {
        faults_.add(node, std::format("tests the bitmap of node {}, which is no hash join above it that builds one",
                                      test.join));
      } else if (std::ranges::none_of(found->second, is_this_test)) {
        faults_.add(node, std::format("tests the bitmap of node {} on columns that do not decide whether a row "
                                      "reaches that join's output",
                                      test.join));
      }
    }
  }

  const Plan& plan_;
  Faults& faults_;
  std::map<ParameterSlot, Type> bound_;
  std::set<ParameterSlot> used_slots_;
  std::map<NodeId, std::vector<BitmapTarget>> targets_;
};

}  // namespace

void check_links(const Plan& plan, Faults& faults) { LinkCheck(plan, faults).visit(plan.root, {}); }

}  // namespace reweave::engine
