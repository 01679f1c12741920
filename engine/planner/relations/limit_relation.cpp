#include "engine/planner/relations/relations.h"
#include "engine/planner/search/costs.h"

namespace reweave::engine::search {
namespace {

/// The first rows of an input in an order: over all, or on each thread as a step towards that.
class LimitRelation final : public Relation {
 public:
  enum class Scope { all_rows, each_thread };

  LimitRelation(Workspace& workspace, const OrderedInput& input, const logical::Limit& limit, Scope scope,
                const ColumnSet& columns, const Estimate& estimate)
      : Relation(workspace, columns, estimate), input_(input), limit_(limit), scope_(scope) {
    if (limit.count && *limit.count <= UINT64_MAX - limit.offset) rows_read_ = *limit.count + limit.offset;
    if (scope == Scope::each_thread || !rows_read_) return;
    const double most = static_cast<double>(*rows_read_) * workspace.dop + 1;
    const Estimate kept{std::min(input.relation.rows(), most),
                        std::min(input.relation.estimate().unfiltered_rows, most)};
    local_ = &workspace.make<LimitRelation>(input, logical::Limit{rows_read_}, Scope::each_thread,
                                            input.relation.columns(), kept);
  }

  std::string_view decision() const override { return "top"; }

  void propose(const Goal& goal, Proposals& proposals) override {
    const bool is_placed = scope_ == Scope::all_rows ? !goal.is_parallel() : goal.placement == Placement::scattered;
    if (!is_placed || !goal.order.is_prefix_of(input_.order.keys())) return;
    const Goal ordered = goal.with_order(input_.order);
    const double passing = workspace().elapsed(rows() * cost::forward_row, goal);
    proposals.push_back({"top", passing, {{&input_.relation, ordered}}});
    if (rows_read_ && !input_.order.empty()) {
      const double work =
          cost::top_sort(input_.relation.rows(), static_cast<double>(*rows_read_), input_.relation.width());
      proposals.push_back({"top-n sort", workspace().elapsed(work, goal), {{&input_.relation, goal.with_order({})}}});
    }
    if (local_ && goal.placement != Placement::local) {
      proposals.push_back(
          {.name = "top of each thread's top", .cost = passing, .needs = {{local_, ordered}}, .weight = 4});
    }
  }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    const Need& need = proposal.needs[0];
    if (need.goal.order == input_.order) {
      return assembler.extend(Top{limit_.count, limit_.offset}, assembler.build(need), rows());
    }
    Fragment input = assembler.build_narrow(need);
    Sort sort{input.sort_keys(input_.order), rows_read_};
    Fragment sorted = assembler.extend(std::move(sort), std::move(input), rows());
    return limit_.offset == 0 ? std::move(sorted)
                              : assembler.extend(Top{limit_.count, limit_.offset}, std::move(sorted), rows());
  }

  std::vector<KeyList> stored_orders() const override { return {input_.order}; }

 private:
  OrderedInput input_;
  logical::Limit limit_;
  Scope scope_;
  std::optional<std::uint64_t> rows_read_;
  Relation* local_ = nullptr;
};

}  // namespace

Relation& limit_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns) {
  const OrderedInput input = ordered_relation_for(workspace, node.inputs[0], columns);
  return workspace.make<LimitRelation>(input, *as<logical::Limit>(node), LimitRelation::Scope::all_rows, columns,
                                       estimate_over(workspace, node, input.relation));
}

}  // namespace reweave::engine::search
