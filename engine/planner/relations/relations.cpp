#include "engine/planner/relations/relations.h"

#include "engine/data/error.h"
#include "engine/plan/overloaded.h"
#include "engine/planner/relations/table_relation.h"
#include "engine/planner/search/costs.h"

namespace reweave::engine::search {
namespace {

class ValuesRelation final : public Relation {
 public:
  ValuesRelation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns)
      : Relation(workspace, columns, workspace.estimator.estimate(node)), values_(*as<logical::Values>(node)) {}

  std::string_view decision() const override { return "values"; }

  void propose(const Goal& goal, Proposals& proposals) override {
    if (goal.placement <= Placement::serial && goal.order.empty()) proposals.push_back({"constant scan", rows()});
  }

  Fragment build(const Proposal& /*proposal*/, const Goal& /*goal*/, Assembler& assembler) override {
    ConstantScan scan{values_.rows};
    for (std::vector<Expr>& row : scan.rows) {
      for (Expr& value : row) value = assembler.bind(value);
    }
    return assembler.make(std::move(scan), std::vector<PlanNode>{}, values_.columns, rows());
  }

 private:
  const logical::Values& values_;
};

/// A filter or a projection, which leaves rows where they are and in their order.
class RowByRowRelation : public Relation {
 public:
  RowByRowRelation(Workspace& workspace, Relation& input, const ColumnSet& columns, const Estimate& estimate,
                   std::size_t expressions)
      : Relation(workspace, columns, estimate),
        input_(input),
        work_(input.rows() * cost::expression * static_cast<double>(expressions)) {}

  void propose(const Goal& goal, Proposals& proposals) override {
    if (!mentions_only(goal, input_.columns())) return;
    proposals.push_back({decision(), workspace().elapsed(work_, goal), {{&input_, goal.with_order(goal.order)}}});
  }

  std::vector<KeyList> stored_orders() const override { return input_.stored_orders(); }

 private:
  Relation& input_;
  double work_;
};

class FilterRelation final : public RowByRowRelation {
 public:
  FilterRelation(Workspace& workspace, const logical::Node& node, Relation& input, const ColumnSet& columns)
      : RowByRowRelation(workspace, input, columns, estimate_over(workspace, node, input), 2),
        predicate_(as<logical::Filter>(node)->predicate) {}

  std::string_view decision() const override { return "filter"; }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    Fragment input = assembler.build(proposal.needs[0]);
    Filter filter{assembler.bind(predicate_, input.ids)};
    return assembler.extend(std::move(filter), std::move(input), rows());
  }

 private:
  Expr predicate_;
};

class ProjectRelation final : public RowByRowRelation {
 public:
  ProjectRelation(Workspace& workspace, Relation& input, std::vector<logical::Definition> definitions,
                  const ColumnSet& columns)
      : RowByRowRelation(workspace, input, columns, input.estimate(), definitions.size()),
        definitions_(std::move(definitions)) {}

  std::string_view decision() const override { return "project"; }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    Fragment input = assembler.build(proposal.needs[0]);
    std::vector<ColumnId> ids = columns().ids();
    Project project;
    for (const ColumnId id : ids) {
      const auto defined = std::ranges::find(definitions_, id, &logical::Definition::id);
      const Type type = workspace().type_of(id);
      project.expressions.push_back(defined == definitions_.end()
                                        ? Expr::column(input.position_of(id), type)
                                        : convert(assembler.bind(defined->value, input.ids), type));
    }
    return assembler.make(std::move(project), std::move(input), std::move(ids), rows());
  }

 private:
  std::vector<logical::Definition> definitions_;
};

class UnionRelation final : public Relation {
 public:
  UnionRelation(Workspace& workspace, const logical::UnionAll& all, std::vector<Relation*> inputs,
                const ColumnSet& columns, const Estimate& estimate)
      : Relation(workspace, columns, estimate), all_(all), inputs_(std::move(inputs)) {}

  std::string_view decision() const override { return "union"; }

  void propose(const Goal& goal, Proposals& proposals) override {
    if (!goal.order.empty()) return;
    Proposal proposal{"concatenation", workspace().elapsed(rows() * cost::forward_row, goal)};
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      std::vector<SortKey> keys(std::from_range, goal.keys);
      for (SortKey& key : keys) key.column = all_.sources[i][place_of(key.column)];
      const Goal own = goal.with_keys(workspace().pool.list(keys));
      proposal.needs.push_back({inputs_[i], i == 0 ? own : own.unforced()});
    }
    proposals.push_back(std::move(proposal));
  }

  Fragment build(const Proposal& proposal, const Goal& /*goal*/, Assembler& assembler) override {
    std::vector<PlanNode> nodes;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      nodes.push_back(assembler.project(assembler.build(proposal.needs[i]), all_.sources[i]).node);
    }
    return assembler.make(Concat{}, std::move(nodes), all_.columns, rows());
  }

 private:
  std::size_t place_of(ColumnId id) const {
    return static_cast<std::size_t>(std::ranges::find(all_.columns, id) - all_.columns.begin());
  }

  const logical::UnionAll& all_;
  std::vector<Relation*> inputs_;
};

Relation& union_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns) {
  const auto& all = *as<logical::UnionAll>(node);
  std::vector<Relation*> inputs;
  std::vector<Estimate> estimates;
  for (const logical::Node& input : node.inputs) {
    inputs.push_back(&relation_for(workspace, input, columns_read_by(node.operation)));
    estimates.push_back(inputs.back()->estimate());
  }
  return workspace.make<UnionRelation>(all, std::move(inputs), columns, workspace.estimator.estimate(node, estimates));
}

Relation& filter_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns) {
  const Expr& predicate = as<logical::Filter>(node)->predicate;
  if (const auto* rows = as<logical::TableRows>(node.inputs[0])) {
    return workspace.make<TableRelation>(*rows, split_conjuncts(predicate), columns,
                                         workspace.estimator.estimate(node));
  }
  return workspace.make<FilterRelation>(node, relation_for(workspace, node.inputs[0], columns | ColumnSet(predicate)),
                                        columns);
}

}  // namespace

Relation& relation_for(Workspace& workspace, const logical::Node& node, const ColumnSet& wanted) {
  const ColumnSet columns = outputs_of(node) & wanted;
  return *match(
      node.operation,
      [&](const logical::TableRows& rows) -> Relation* {
        return &workspace.make<TableRelation>(rows, std::vector<Expr>{}, columns, workspace.estimator.estimate(node));
      },
      [&](const logical::Values&) -> Relation* { return &workspace.make<ValuesRelation>(node, columns); },
      [&](const logical::Filter&) { return &filter_relation(workspace, node, columns); },
      [&](const logical::Project& project) {
        Relation& input = relation_for(workspace, node.inputs[0], columns | columns_read_by(node.operation));
        estimate_over(workspace, node, input);
        return &project_relation(workspace, input, project.definitions, columns);
      },
      [&](const logical::Join&) { return &join_relation(workspace, node, columns); },
      [&](const logical::Aggregate&) { return &aggregate_relation(workspace, node, columns); },
      [&](const logical::Window&) { return &window_relation(workspace, node, columns); },
      [&](const logical::Limit&) { return &limit_relation(workspace, node, columns); },
      [&](const logical::UnionAll&) { return &union_relation(workspace, node, columns); },
      [](const logical::Sort&) -> Relation* { throw_internal_error("a sort lies only where its order is used"); });
}

Relation& project_relation(Workspace& workspace, Relation& input, std::vector<logical::Definition> definitions,
                           const ColumnSet& columns) {
  return workspace.make<ProjectRelation>(input, std::move(definitions), columns);
}

OrderedInput ordered_relation_for(Workspace& workspace, const logical::Node& node, const ColumnSet& wanted) {
  const auto* sort = as<logical::Sort>(node);
  if (!sort) return {relation_for(workspace, node, wanted), {}};
  return {relation_for(workspace, node.inputs[0], wanted | columns_read_by(node.operation)),
          workspace.pool.list(sort->keys)};
}

Estimate estimate_over(Workspace& workspace, const logical::Node& node, const Relation& input) {
  return workspace.estimator.estimate(node, std::span(&input.estimate(), 1));
}

AggregateCall place_call(AggregateCall call, const Fragment& input) {
  for (ColumnIndex& argument : call.arguments) argument = input.position_of(argument);
  if (call.filter) call.filter = input.position_of(*call.filter);
  return call;
}

}  // namespace reweave::engine::search
