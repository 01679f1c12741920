#include "engine/plan/join_kind.h"
#include "engine/planner/relations/join_analysis.h"
#include "engine/planner/relations/relations.h"
#include "engine/planner/relations/table_relation.h"
#include "engine/planner/search/costs.h"
#include "engine/planner/search/exchanges.h"

namespace reweave::engine::search {
namespace {

/// A join's method, and the side that is its left input. It travels as a proposal's variant.
struct JoinShape {
  JoinMethod method = JoinMethod::hash;
  Side first = 0;

  static JoinShape of(const Proposal& proposal) { return {JoinMethod(proposal.variant / 2), proposal.variant % 2}; }
  std::uint32_t variant() const { return 2 * static_cast<std::uint32_t>(method) + static_cast<std::uint32_t>(first); }
};

class JoinRelation final : public Relation {
 public:
  JoinRelation(Workspace& workspace, JoinAnalysis analysis, const ColumnSet& columns)
      : Relation(workspace, columns, analysis.estimate), join_(std::move(analysis)) {}

  std::string_view decision() const override { return "join"; }

  void propose(const Goal& goal, Proposals& proposals) override {
    const Placements placements = place_keyed_inputs(goal);
    for (const Side first : {0, 1}) {
      if (join_.allows(JoinMethod::hash, first) && goal.order.empty()) {
        for (const Goals& goals : placements) propose_keyed({JoinMethod::hash, first}, goals, proposals);
      }
    }
    for (const Side first : {0, 1}) {
      if (join_.allows(JoinMethod::merge, first)) propose_merges(first, goal.order, placements, proposals);
    }
    for (const Side first : {0, 1}) {
      if (join_.allows(JoinMethod::loop, first)) propose_loops(first, goal, proposals);
    }
  }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    if (JoinShape::of(proposal).method == JoinMethod::loop) return build_loop(proposal, assembler);
    if (proposal.needs[0].goal.placement == Placement::partition) return build_collocated(proposal, assembler);
    return build_keyed(proposal, assembler);
  }

 private:
  /// By side.
  using Goals = std::array<Goal, 2>;
  using Placements = boost::container::small_vector<Goals, 8>;

  static Goals by_side(Side side, const Goal& own, const Goal& other) {
    return side == 0 ? Goals{own, other} : Goals{other, own};
  }

  /// The ways to place the inputs of a hash or merge join so that matching rows meet, and the output is placed as
  /// `goal` says.
  Placements place_keyed_inputs(const Goal& goal) const {
    const Goal unordered = goal.with_order({});
    if (!goal.is_parallel()) {
      const Side larger = join_.inputs[0]->rows() >= join_.inputs[1]->rows() ? 0 : 1;
      return {by_side(larger, unordered, unordered.unforced())};
    }
    Placements placements;
    KeyPool& pool = workspace().pool;
    // IN must know whether any row of the subquery is NULL, so it cannot be partitioned.
    const bool may_partition = !join_.pairs.empty() && join_.join.kind != logical::JoinKind::in;
    const auto left_keys = join_.translate(pool, goal.keys, 0);
    // The output claims the keys of one input only, and other collations do not make the two inputs' keys equal.
    const auto is_binary = [](const SortKey& key) { return key.collation == Collation::binary; };
    const bool passes_keys = join_.keeps_values_of(0) && std::ranges::all_of(goal.keys, is_binary);
    if (may_partition && left_keys && (!goal.is_keyed() || passes_keys)) {
      for (const Goal& left : groupings(workspace(), unordered.with_keys(*left_keys), join_.keys[0])) {
        placements.push_back({left, left.with_keys(join_.partners(pool, left.keys, 0))});
      }
    }
    for (const Side copied : {1, 0}) {
      const bool is_small = join_.inputs[copied]->rows() <= workspace().settings.broadcast_rows;
      if (join_.preserves(copied) || (may_partition && !is_small)) continue;
      if (const auto keys = join_.translate(pool, goal.keys, 1 - copied)) {
        placements.push_back(by_side(copied, goal_of(Placement::replicated), unordered.with_keys(*keys)));
      }
    }
    if (may_partition && !goal.is_keyed() && goal.order.empty() && is_collocated()) {
      placements.push_back({goal_of(Placement::partition), goal_of(Placement::partition)});
    }
    return placements;
  }

  const TableRelation* keyed_table(Side side) const {
    return dynamic_cast<const TableRelation*>(join_.keyed_inputs[side]);
  }

  /// Whether both inputs are tables, cut at the same boundaries by a pair of keys.
  bool is_collocated() const {
    const auto cuts_both = [&](const JoinAnalysis::KeyPair& pair) {
      return keyed_table(0)->is_partitioned_by(pair.keys[0]) && keyed_table(1)->is_partitioned_by(pair.keys[1]);
    };
    return keyed_table(0) && keyed_table(1) && std::ranges::any_of(join_.pairs, cuts_both) &&
           keyed_table(0)->table().partitioning()->boundaries == keyed_table(1)->table().partitioning()->boundaries;
  }

  std::uint32_t partition_count() const { return keyed_table(0)->table().partitioning()->count(); }

  void propose_merges(Side first, KeyList wanted, const Placements& placements, Proposals& proposals) const {
    KeyPool& pool = workspace().pool;
    KeyList order = join_.keys[first];
    if (!wanted.empty()) {
      const std::optional<KeyList> own = join_.translate(pool, wanted, first);
      if (!own || !join_.keeps_values_of(first)) return;
      std::vector<SortKey> led = led_by(*own, order);
      const auto ascends = [](const SortKey& key) { return !key.descending && key.nulls_first; };
      if (!own->is_prefix_of(led) || !std::ranges::all_of(led, ascends)) return;
      order = pool.list(led);
    }
    for (Goals goals : placements) {
      goals[first].order = order;
      goals[1 - first].order = join_.partners(pool, order, first);
      propose_keyed({JoinMethod::merge, first}, goals, proposals);
    }
  }

  void propose_keyed(JoinShape shape, const Goals& goals, Proposals& proposals) const {
    Proposal proposal{.name = shape.method == JoinMethod::hash ? "hash join" : "merge join",
                      .variant = shape.variant()};
    for (const Side side : {shape.first, 1 - shape.first}) {
      const bool is_probed = shape.method == JoinMethod::hash && side != shape.first;
      const Need need{is_probed && goals[side].placement != Placement::partition ? join_.probe_inputs[side]
                                                                                 : join_.keyed_inputs[side],
                      goals[side]};
      proposal.needs.push_back(need);
      proposal.cost += workspace().elapsed(input_work(shape, side, need), need.goal);
    }
    const double tests = join_.residual.empty() ? 0 : join_.candidates * cost::candidate_pair;
    const Goal& spread = goals[0].placement == Placement::replicated ? goals[1] : goals[0];
    proposal.cost += workspace().elapsed(tests + output_work(), spread);
    if (spread.placement == Placement::partition) {
      const double threads = std::min(workspace().dop, partition_count());
      proposal.cost = exchange_start_cost(workspace()) + proposal.cost / threads;
      proposal.weight *= 4;
      for (Need& need : proposal.needs) need.runs = 1 / threads;
    }
    proposals.push_back(std::move(proposal));
  }

  double input_work(JoinShape shape, Side side, const Need& need) const {
    const Relation& input = *need.relation;
    const auto keys = static_cast<double>(join_.pairs.size());
    if (shape.method == JoinMethod::merge) return input.rows() * (cost::merge_step + keys * cost::compare_key);
    const double tables = need.goal.placement == Placement::partition ? partition_count() : 1;
    const double lookup = cost::hash_lookup(join_.inputs[shape.first]->rows() / tables);
    const double per_row =
        side == shape.first ? cost::hash_insert * lookup + input.width() * cost::copy_column : lookup;
    const double tested = &input == join_.keyed_inputs[side] ? 0 : join_.keyed_inputs[side]->rows();
    return input.rows() * (keys * cost::hash_key + per_row) + tested * keys * cost::bitmap_test;
  }

  double output_work() const { return rows() * width() * cost::copy_column; }

  void propose_loops(Side first, const Goal& goal, Proposals& proposals) const {
    Relation& outer = *join_.inputs[first];
    Relation& inner = *join_.inputs[1 - first];
    if (!mentions_only(goal, outer.columns())) return;
    const Need outer_need{&outer, goal.with_order(goal.order)};
    const auto add = [&](std::string_view name, Relation& repeated, double runs, double work_per_run) {
      const double elapsed_runs = std::max(1.0, workspace().elapsed(runs, goal));
      proposals.push_back({name,
                           elapsed_runs * (cost::loop_run + work_per_run) + workspace().elapsed(output_work(), goal),
                           {outer_need, {&repeated, goal_of(Placement::local), elapsed_runs}},
                           JoinShape{JoinMethod::loop, first}.variant()});
    };
    const double runs = outer.estimate().cautious_rows();
    if (Relation* lookup = join_.lookups[1 - first]) add("loop join with a lookup", *lookup, runs, 0);
    add("loop join with a rescan", inner, runs, join_.join.condition ? inner.rows() * cost::candidate_pair : 0);
  }

  /// Fills in the kind, the residual and the outputs of `join`, and returns the ids of those.
  std::vector<ColumnId> complete(Join& join, Side first, const Fragment& left, const Fragment& right,
                                 const std::optional<Expr>& residual, Assembler& assembler) const {
    join.kind = join_.kind(first);
    std::vector<ColumnId> available = left.ids;
    available.append_range(right.ids);
    if (residual) join.residual = assembler.bind(*residual, available);

    if (!outputs_input(join.kind, 1)) available = left.ids;
    if (!outputs_input(join.kind, 0)) available = right.ids;
    if (has_mark(join.kind)) available.push_back(join_.join.mark);
    std::vector<ColumnId> ids = columns().ids();
    for (const ColumnId id : ids) {
      join.outputs.push_back(static_cast<ColumnIndex>(std::ranges::find(available, id) - available.begin()));
    }
    return ids;
  }

  Fragment build_keyed(const Proposal& proposal, Assembler& assembler) const {
    const JoinShape shape = JoinShape::of(proposal);
    Fragment left = assembler.build_narrow(proposal.needs[0]);
    Fragment right = assembler.build(proposal.needs[1]);
    Join join;
    for (const SortKey& key :
         shape.method == JoinMethod::merge ? proposal.needs[0].goal.order : join_.keys[shape.first]) {
      const auto pair = std::ranges::find(join_.pairs, key, [&](const auto& each) { return each.keys[shape.first]; });
      join.keys.push_back({left.position_of(key.column), right.position_of(pair->keys[1 - shape.first].column),
                           key.collation, pair->nulls_match});
    }
    std::vector<ColumnId> ids =
        complete(join, shape.first, left, right, logical::condition_of(join_.residual), assembler);
    Operation operation = shape.method == JoinMethod::merge ? Operation(MergeJoin{std::move(join)})
                                                            : Operation(HashJoin{std::move(join)});
    return assembler.make(std::move(operation), nodes_of(std::move(left), std::move(right)), std::move(ids), rows());
  }

  Fragment build_loop(const Proposal& proposal, Assembler& assembler) const {
    const Side first = JoinShape::of(proposal).first;
    LoopJoin join;
    Fragment outer = assembler.build(proposal.needs[0]);
    Fragment inner = assembler.build_inner(proposal.needs[1], outer, join.bindings);
    const bool is_tested_inside = proposal.needs[1].relation == join_.lookups[1 - first];
    std::vector<ColumnId> ids =
        complete(join, first, outer, inner, is_tested_inside ? std::nullopt : join_.join.condition, assembler);
    return assembler.make(std::move(join), nodes_of(std::move(outer), std::move(inner)), std::move(ids), rows());
  }

  /// Each thread asks for the number of a partition, joins that partition of both tables, and asks again.
  Fragment build_collocated(const Proposal& proposal, Assembler& assembler) const {
    const std::uint32_t count = partition_count();
    ConstantScan numbers;
    for (std::uint32_t number = 0; number < count; ++number) numbers.rows.push_back({Expr::integer(number)});
    const ColumnId id = workspace().query.add_column("partition", Type::integer);
    Fragment source = assembler.make(std::move(numbers), std::vector<PlanNode>{}, {id}, count);
    Fragment outer = assembler.extend(Exchange{ExchangeKind::distribute, Routing::demand}, std::move(source), count);

    assembler.start_partition_loop();
    LoopJoin loop{.bindings = {{assembler.partition_slot(), 0}}};
    Fragment inner = build_keyed(proposal, assembler);
    for_each_node(inner.node, [count](PlanNode& node) { node.estimated_rows /= count; });
    std::vector<ColumnId> ids = inner.ids;
    for (ColumnIndex position = 1; position <= ids.size(); ++position) loop.outputs.push_back(position);
    return assembler.make(std::move(loop), nodes_of(std::move(outer), std::move(inner)), std::move(ids), rows());
  }

  JoinAnalysis join_;
};

}  // namespace

Relation& join_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns) {
  return workspace.make<JoinRelation>(JoinAnalysis(workspace, node, columns), columns);
}

}  // namespace reweave::engine::search
