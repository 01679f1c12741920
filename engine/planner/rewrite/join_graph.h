#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/planner/estimate/estimator.h"

namespace reweave::engine::logical {

/// A run of joins taken apart into its operands and conditions, which can be put together in any legal order.
class JoinGraph {
 public:
  /// A bit for each operand.
  using Operands = std::uint64_t;

  /// Some operands, joined, with every condition applied that reads only them.
  struct Part {
    Operands operands = 0;
    Estimate estimate;
  };

  /// One way to join two parts.
  struct Step {
    Part result;
    double cost = 0;
    /// Whether any condition relates the two.
    bool is_connected = false;
  };

  /// Whether `node` is a join that can change places with others.
  static bool can_move(const Node& node);

  /// Takes over `root`, which is such a join or a filter on one.
  explicit JoinGraph(Node root);

  std::size_t size() const { return operands_.size(); }
  Node& operand(std::size_t index) { return operands_[index].node; }

  /// A part for each operand. Call it once, when the operands have their final form.
  std::vector<Part> estimate_operands(Estimator& estimator);

  /// The operands that share a condition with one of `operands`.
  Operands neighbours(Operands operands) const;

  /// Nothing if the two cannot be joined yet.
  std::optional<Step> step(const Part& a, const Part& b) const;

  /// Each of these gives up the nodes that it is built from.
  Node take_operand(Operands operand);
  Node join(Operands a, Node a_node, Operands b, Node b_node);

 private:
  struct Operand {
    Node node;
    /// Of the right side of a left or subquery join, which joins as a whole once the operands that it needs have.
    std::optional<Join> attachment;
    Operands needs = 0;
    JoinSelectivity selectivity;
    Operands neighbours = 0;
  };

  struct Condition {
    Expr conjunct;
    Operands reads = 0;
    double selectivity = 1;
    /// Set if it equates an expression over one operand with an expression over another.
    std::optional<std::pair<JoinSelectivity::Side, JoinSelectivity::Side>> sides;
  };

  struct Member {
    Expr column;
    Operands owner = 0;
    JoinSelectivity::Side side;
  };

  /// Columns that inner joins make equal. Any one equality joins two parts that both have a member.
  struct EqualColumns {
    std::vector<Member> members;
    Operands owners = 0;

    const Member& member_in(Operands operands) const;
  };

  void take_apart(Node node);
  void add_conjuncts(const std::optional<Expr>& condition);
  void find_equal_columns();
  void equate(const Expr& a, const Expr& b);
  void link(Operands operands);
  Operands owners_of(const ColumnSet& columns) const;
  const Operand* attachment_in(Operands operands) const;
  std::vector<Expr> conjuncts_between(Operands a, Operands b) const;

  std::vector<Operand> operands_;
  /// What each operand gives to the conditions above it.
  std::vector<ColumnSet> columns_;
  std::vector<Condition> conditions_;
  std::vector<EqualColumns> classes_;
  std::size_t promised_operands_ = 1;
};

}  // namespace reweave::engine::logical
