#include "engine/plan/columns.h"
#include "engine/plan/overloaded.h"
#include "engine/planner/relations/relations.h"
#include "engine/planner/search/costs.h"

namespace reweave::engine::search {
namespace {

WindowCall place_window_call(const WindowCall& call, const Fragment& input) {
  return match(
      call, [](Ranking ranking) -> WindowCall { return ranking; },
      [&](Shift shift) -> WindowCall {
        shift.value = input.position_of(shift.value);
        if (shift.fallback) shift.fallback = input.position_of(*shift.fallback);
        return shift;
      },
      [&](const FramedAggregate& framed) -> WindowCall {
        return FramedAggregate{place_call(framed.call, input), framed.frame};
      });
}

class WindowRelation final : public Relation {
 public:
  WindowRelation(Workspace& workspace, const logical::Node& node, Relation& input, const ColumnSet& columns)
      : Relation(workspace, columns, estimate_over(workspace, node, input)),
        window_(*as<logical::Window>(node)),
        input_(input),
        partition_(workspace.pool.list(ascending(window_.partition))) {}

  std::string_view decision() const override { return "window"; }

  void propose(const Goal& goal, Proposals& proposals) override {
    std::vector<SortKey> keys = led_by(goal.order, partition_);
    keys.append_range(window_.order);
    if (!goal.order.is_prefix_of(keys)) return;
    const KeyList order = workspace().pool.list(keys);
    const double work = rows() * cost::compare_key * static_cast<double>(keys.size() + 2 * window_.calls.size());
    for (const Goal& grouping : groupings(workspace(), goal, partition_)) {
      proposals.push_back({"window", workspace().elapsed(work, grouping), {{&input_, grouping.with_order(order)}}});
    }
  }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    Fragment input = assembler.build(proposal.needs[0]);
    Window window{.partition_start = add_segment(input, partition_, assembler)};
    if (std::ranges::any_of(window_.calls, [](const auto& each) { return depends_on_ties(each.call); })) {
      window.peers_start =
          window_.order.empty() ? window.partition_start : add_segment(input, proposal.needs[0].goal.order, assembler);
    }
    std::vector<ColumnId> results;
    for (const auto& [id, call] : window_.calls) {
      window.calls.push_back(place_window_call(call, input));
      results.push_back(id);
    }
    return assembler.extend(std::move(window), std::move(input), rows(), results);
  }

 private:
  ColumnIndex add_segment(Fragment& input, KeyList keys, const Assembler& assembler) const {
    const ColumnId flag = workspace().query.add_column("segment", Type::integer);
    Segment segment{input.keys(keys)};
    input = assembler.extend(std::move(segment), std::move(input), rows(), {flag});
    return input.position_of(flag);
  }

  const logical::Window& window_;
  Relation& input_;
  KeyList partition_;
};

}  // namespace

Relation& window_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns) {
  Relation& input = relation_for(workspace, node.inputs[0], columns | columns_read_by(node.operation));
  return workspace.make<WindowRelation>(node, input, columns);
}

}  // namespace reweave::engine::search
