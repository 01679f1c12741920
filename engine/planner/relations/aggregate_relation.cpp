#include <ranges>

#include "engine/planner/relations/relations.h"
#include "engine/planner/search/costs.h"

namespace reweave::engine::search {
namespace {

enum Grouping : std::uint32_t { by_stream, by_hash };

/// One phase of a logical aggregate. Its calls read column ids.
struct Phase {
  AggregatePhase phase = AggregatePhase::complete;
  Relation* input = nullptr;
  std::vector<AggregateCall> calls;
  /// The columns that follow the keys in the output.
  std::vector<ColumnId> results;
};

/// Groups by a stream or a hash aggregate, as any one of some phases.
class AggregateRelation final : public Relation {
 public:
  /// Within each group, the rows must come in `order`.
  AggregateRelation(Workspace& workspace, KeyList keys, KeyList order, std::vector<Phase> phases,
                    const ColumnSet& columns, const Estimate& estimate)
      : Relation(workspace, columns, estimate), keys_(keys), order_(order), phases_(std::move(phases)) {
    const logical::Hints& hints = workspace.query.hints;
    may_hash_ = !keys.empty() && order.empty() && (hints.hash_group || !hints.order_group);
    may_stream_ = !may_hash_ || hints.order_group || !hints.hash_group;
    stream_orders_.push_back(keys);
    for (const KeyList stored : phases_[0].input->stored_orders()) {
      const KeyList led = workspace.pool.list(led_by(stored, keys));
      if (!std::ranges::contains(stream_orders_, led)) stream_orders_.push_back(led);
    }
  }

  std::string_view decision() const override { return "aggregate"; }

  void propose(const Goal& goal, Proposals& proposals) override {
    for (std::uint32_t i = 0; i < phases_.size(); ++i) {
      if (phases_[i].phase == AggregatePhase::partial) {
        if (goal.placement == Placement::scattered) propose_phase(i, goal.with_order({}), goal.order, proposals);
      } else if (phases_[i].phase == AggregatePhase::complete || goal.placement != Placement::local) {
        for (const Goal& each : groupings(workspace(), goal, keys_)) propose_phase(i, each, goal.order, proposals);
      }
    }
  }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    const Phase& phase = phases_[proposal.variant / 2];
    Fragment input = assembler.build(proposal.needs[0]);
    Aggregate aggregate{phase.phase, input.keys(keys_)};
    for (const AggregateCall& call : phase.calls) aggregate.calls.push_back(place_call(call, input));
    std::vector<ColumnId> ids(std::from_range, keys_ | std::views::transform(&SortKey::column));
    ids.append_range(phase.results);
    Operation operation = proposal.variant % 2 == by_hash ? Operation(HashAggregate{std::move(aggregate)})
                                                          : Operation(StreamAggregate{std::move(aggregate)});
    return assembler.make(std::move(operation), std::move(input), std::move(ids), rows());
  }

  std::vector<KeyList> stored_orders() const override { return stream_orders_; }

 private:
  void propose_phase(std::uint32_t index, const Goal& grouping, KeyList wanted, Proposals& proposals) const {
    const Phase& phase = phases_[index];
    const double input_rows = phase.input->rows();
    const auto keys = static_cast<double>(keys_.keys().size());
    double shared_work = 0;
    for (const AggregateCall& call : phase.calls) {
      shared_work +=
          input_rows * (call.distinct ? cost::hash_insert * cost::hash_lookup(input_rows) : cost::aggregate_call);
    }
    const auto add = [&](Grouping method, double work, KeyList order) {
      proposals.push_back({method == by_hash ? "hash aggregate" : "stream aggregate",
                           workspace().elapsed(shared_work + work, grouping),
                           {{phase.input, grouping.with_order(order)}},
                           2 * index + method});
    };
    if (may_hash_ && wanted.empty()) {
      const double lookup = cost::hash_lookup(rows());
      add(by_hash, input_rows * (keys * cost::hash_key + lookup) + rows() * cost::hash_insert * lookup, {});
    }
    if (!may_stream_) return;
    for (const KeyList lead : wanted.empty() ? std::span(stream_orders_) : std::span<const KeyList>(&wanted, 1)) {
      std::vector<SortKey> order = led_by(lead, keys_);
      if (!wanted.is_prefix_of(order)) continue;
      order.append_range(order_);
      add(by_stream, input_rows * keys * cost::compare_key + rows(), workspace().pool.list(order));
    }
  }

  KeyList keys_;
  KeyList order_;
  std::vector<Phase> phases_;
  std::vector<KeyList> stream_orders_;
  bool may_hash_ = false;
  bool may_stream_ = false;
};

/// The global phase that gives the same results as `complete`, over a new relation for the partial phase.
Phase split_phase(Workspace& workspace, KeyList keys, const Phase& complete, const Estimate& groups) {
  Phase partial{AggregatePhase::partial, complete.input, complete.calls};
  Phase global{AggregatePhase::global, nullptr, complete.calls, complete.results};
  ColumnSet columns;
  for (const SortKey& key : keys) columns.add(key.column);
  for (std::size_t i = 0; i < global.calls.size(); ++i) {
    AggregateCall& call = global.calls[i];
    call.arguments.clear();
    call.filter.reset();
    for (const Type type : state_types(call.function, call.argument_types)) {
      const ColumnId state =
          workspace.query.add_column("partial " + workspace.query.columns[complete.results[i]].label, type);
      call.arguments.push_back(state);
      partial.results.push_back(state);
      columns.add(state);
    }
  }
  // The rows of a group may reach every thread, unless they lie side by side.
  const auto is_clustered = [&](KeyList stored) {
    return !stored.empty() && workspace.pool.list(led_by(stored, keys)).is_prefix_of(stored.keys());
  };
  const double copies = std::ranges::any_of(complete.input->stored_orders(), is_clustered) ? 1 : workspace.dop;
  const Estimate estimate{std::min(complete.input->rows(), groups.rows * copies), groups.unfiltered_rows};
  global.input = &workspace.make<AggregateRelation>(keys, KeyList{}, std::vector{partial}, columns, estimate);
  return global;
}

}  // namespace

Relation& aggregate_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns) {
  const auto& aggregate = *as<logical::Aggregate>(node);
  const OrderedInput input = ordered_relation_for(workspace, node.inputs[0], columns_read_by(node.operation));
  const Estimate estimate = estimate_over(workspace, node, input.relation);
  const KeyList keys = workspace.pool.list(ascending(aggregate.keys));

  std::vector<Phase> phases{{AggregatePhase::complete, &input.relation}};
  for (const auto& [id, call] : aggregate.calls) {
    phases[0].calls.push_back(call);
    phases[0].results.push_back(id);
  }
  if (workspace.dop > 1 && input.order.empty() && std::ranges::none_of(phases[0].calls, &AggregateCall::distinct)) {
    phases.push_back(split_phase(workspace, keys, phases[0], estimate));
  }
  return workspace.make<AggregateRelation>(keys, input.order, std::move(phases), columns, estimate);
}

}  // namespace reweave::engine::search
