#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/plan/settings.h"
#include "engine/planner/estimate/estimator.h"
#include "engine/planner/search/goal.h"

namespace reweave::engine::search {

using logical::ColumnSet;
using logical::Estimate;

class Assembler;
class Relation;
struct Fragment;

/// What all the relations of one search share.
struct Workspace {
  logical::Query& query;
  const Settings& settings;
  std::uint32_t dop = 1;
  bool is_forced = false;
  logical::Estimator estimator{query};
  KeyPool pool;
  std::vector<std::unique_ptr<Relation>> relations;

  template <typename Kind, typename... Arguments>
  Kind& make(Arguments&&... arguments) {
    auto relation = std::make_unique<Kind>(*this, std::forward<Arguments>(arguments)...);
    Kind& made = *relation;
    relations.push_back(std::move(relation));
    return made;
  }

  Type type_of(ColumnId id) const { return query.columns[id].type; }
  double width_of(const ColumnSet& columns) const;

  /// How long `work` takes when it is shared among the threads of `goal`.
  double elapsed(double work, const Goal& goal) const;
};

/// A relation with a goal of its own, as the input of a proposal.
struct Need {
  Relation* relation = nullptr;
  Goal goal;
  /// How often it runs for each run of the proposal.
  double runs = 1;
};

/// One way to reach a goal: an operator, or a few, and what they need of their inputs.
struct Proposal {
  /// What it puts above its needs: the operator of whoever proposed it, or one of the search's own.
  enum class Adds : std::uint8_t { own_operator, nothing, sort };

  std::string_view name;
  /// Not counting the inputs.
  double cost = 0;
  boost::container::small_vector<Need, 2> needs;
  /// Whatever the proposer needs to know to build it.
  std::uint32_t variant = 0;
  std::uint32_t weight = 2;
  Adds adds = Adds::own_operator;
};

using Proposals = boost::container::small_vector<Proposal, 8>;

/// A step of the logical plan, with the ways in which it can be run. It proposes only those that reach a goal by
/// themselves; the search adds sorts and exchanges.
class Relation {
 public:
  /// `columns` are those that its user reads.
  Relation(Workspace& workspace, ColumnSet columns, const Estimate& estimate)
      : workspace_(workspace),
        columns_(std::move(columns)),
        estimate_(estimate),
        width_(workspace.width_of(columns_)) {}
  virtual ~Relation() = default;

  const ColumnSet& columns() const { return columns_; }
  const Estimate& estimate() const { return estimate_; }
  double rows() const { return estimate_.rows; }
  double width() const { return width_; }

  /// What is being decided among its proposals.
  virtual std::string_view decision() const = 0;

  /// Simplest first. There is at least one for a local goal with no order. The goal is never `replicated`.
  virtual void propose(const Goal& goal, Proposals& proposals) = 0;

  /// The result has at least `columns()`.
  virtual Fragment build(const Proposal& proposal, const Goal& goal, Assembler& assembler) = 0;

  /// Orders that its rows may be had in without a sort.
  virtual std::vector<KeyList> stored_orders() const { return {}; }

  struct KnownCost {
    Goal goal;
    double cost = 0;
  };

  /// The search's notes.
  std::vector<KnownCost>& known_costs() { return known_costs_; }

 protected:
  Workspace& workspace() const { return workspace_; }

 private:
  Workspace& workspace_;
  ColumnSet columns_;
  Estimate estimate_;
  double width_;
  std::vector<KnownCost> known_costs_;
};

/// Whether every column of the goal's keys and order is among `columns`.
bool mentions_only(const Goal& goal, const ColumnSet& columns);

/// The placements, each with no order, that bring together the rows that are equal on `keys` and also satisfy `goal`.
boost::container::small_vector<Goal, 6> groupings(Workspace& workspace, const Goal& goal, KeyList keys);

/// `keys` in an order that starts, as far as it can, like `lead`.
std::vector<SortKey> led_by(KeyList lead, KeyList keys);

}  // namespace reweave::engine::search
