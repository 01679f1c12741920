#include "engine/planner/rewrite/join_graph.h"

#include <bit>
#include <limits>
#include "engine/planner/keys.h"

namespace reweave::engine::logical {
namespace {

using Operands = JoinGraph::Operands;

constexpr std::size_t most_operands = std::numeric_limits<Operands>::digits;

// The work for each row of a join, by its role.
constexpr double smaller_input_work = 2;
constexpr double larger_input_work = 0.3;
constexpr double keyless_pair_work = 0.3;

Operands operand_bit(std::size_t index) { return Operands{1} << index; }

/// Whether a condition that reads `reads` can first be tested when `a` and `b` are joined.
bool is_first_complete(Operands reads, Operands a, Operands b) {
  return (reads & ~(a | b)) == 0 && (reads & a) != 0 && (reads & b) != 0;
}

}  // namespace

bool JoinGraph::can_move(const Node& node) {
  const auto* join = as<Join>(node);
  return join && join->kind != JoinKind::full;
}

JoinGraph::JoinGraph(Node root) {
  take_apart(std::move(root));
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    Operand& operand = operands_[i];
    if (!operand.attachment) continue;
    operand.needs = owners_of(columns_read_by(*operand.attachment) | outer_columns_of(operand.node)) & ~operand_bit(i);
    link(operand.needs | operand_bit(i));
  }
  for (Condition& condition : conditions_) {
    condition.reads = owners_of(ColumnSet(condition.conjunct));
    // The first operand is never an attachment, so a condition on it alone can be tested at once.
    if (condition.reads == 0 || attachment_in(condition.reads)) condition.reads |= 1;
  }
  find_equal_columns();
  for (const Condition& condition : conditions_) link(condition.reads);
  for (const EqualColumns& equal : classes_) link(equal.owners);
}

void JoinGraph::take_apart(Node node) {
  if (const auto* filter = as<Filter>(node); filter && can_move(node.inputs[0])) {
    add_conjuncts(filter->predicate);
    splice_out(node);
  }
  if (!can_move(node) || promised_operands_ == most_operands) {
    columns_.push_back(outputs_of(node));
    operands_.push_back({std::move(node)});
    return;
  }
  ++promised_operands_;
  const Join& join = *as<Join>(node);
  take_apart(std::move(node.inputs[0]));
  if (join.kind == JoinKind::inner) {
    take_apart(std::move(node.inputs[1]));
    add_conjuncts(join.condition);
  } else {
    columns_.push_back(outputs_of(node.inputs[1]) | columns_defined_by(node.operation));
    operands_.push_back({std::move(node.inputs[1]), join});
  }
}

void JoinGraph::add_conjuncts(const std::optional<Expr>& condition) {
  for (Expr& conjunct : conjuncts_of(condition)) conditions_.push_back({std::move(conjunct)});
}

void JoinGraph::find_equal_columns() {
  const auto is_plain_operand = [this](const Expr& column) {
    const Operands owner = owners_of(ColumnSet(column));
    return owner != 0 && !attachment_in(owner);
  };
  std::erase_if(conditions_, [&](const Condition& condition) {
    const std::optional<Equality> equality = as_column_equality(condition.conjunct);
    if (!equality || !is_plain_operand(equality->left) || !is_plain_operand(equality->right)) return false;
    equate(equality->left, equality->right);
    return true;
  });
}

void JoinGraph::equate(const Expr& a, const Expr& b) {
  EqualColumns merged;
  for (const Expr& column : {a, b}) {
    const auto holds_column = [&](const EqualColumns& equal) {
      return std::ranges::contains(equal.members, column, &Member::column);
    };
    if (holds_column(merged)) continue;
    const std::vector<EqualColumns> found = extract_if(classes_, holds_column);
    if (found.empty()) {
      merged.members.push_back({column, owners_of(ColumnSet(column))});
    } else {
      merged.members.append_range(found[0].members);
    }
  }
  for (const Member& member : merged.members) merged.owners |= member.owner;
  classes_.push_back(std::move(merged));
}

void JoinGraph::link(Operands operands) {
  for (Operands rest = operands; rest != 0; rest &= rest - 1) operands_[std::countr_zero(rest)].neighbours |= operands;
}

Operands JoinGraph::neighbours(Operands operands) const {
  Operands found = 0;
  for (Operands rest = operands; rest != 0; rest &= rest - 1) found |= operands_[std::countr_zero(rest)].neighbours;
  return found;
}

Operands JoinGraph::owners_of(const ColumnSet& columns) const {
  Operands owners = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].overlaps(columns)) owners |= operand_bit(i);
  }
  return owners;
}

const JoinGraph::Operand* JoinGraph::attachment_in(Operands operands) const {
  if (!std::has_single_bit(operands)) return nullptr;
  const Operand& operand = operands_[std::countr_zero(operands)];
  return operand.attachment ? &operand : nullptr;
}

const JoinGraph::Member& JoinGraph::EqualColumns::member_in(Operands operands) const {
  return *std::ranges::find_if(members, [&](const Member& member) { return (member.owner & operands) != 0; });
}

std::vector<JoinGraph::Part> JoinGraph::estimate_operands(Estimator& estimator) {
  std::vector<Part> parts;
  ColumnSet earlier;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    Operand& operand = operands_[i];
    parts.push_back({operand_bit(i), estimator.estimate(operand.node)});
    if (operand.attachment) {
      operand.selectivity = estimator.join_selectivity(operand.attachment->condition, earlier, columns_[i]);
    }
    earlier.add(columns_[i]);
  }
  for (Condition& condition : conditions_) {
    condition.selectivity = estimator.selectivity(std::span(&condition.conjunct, 1));
    if (std::popcount(condition.reads) != 2) continue;
    const auto equality = as_equality(condition.conjunct, columns_[std::countr_zero(condition.reads)],
                                      columns_[std::bit_width(condition.reads) - 1]);
    if (equality) condition.sides.emplace(estimator.side_of(equality->left), estimator.side_of(equality->right));
  }
  for (EqualColumns& equal : classes_) {
    for (Member& member : equal.members) member.side = estimator.side_of(member.column);
    // Once joined, a class has no more values than its narrowest member, so that one speaks for a part.
    std::ranges::stable_sort(equal.members, {}, [](const Member& member) { return member.side.distinct; });
  }
  return parts;
}

std::optional<JoinGraph::Step> JoinGraph::step(const Part& a, const Part& b) const {
  if (attachment_in(a.operands)) return attachment_in(b.operands) ? std::nullopt : step(b, a);
  const Operand* attached = attachment_in(b.operands);
  if (attached && (attached->needs & ~a.operands) != 0) return std::nullopt;

  JoinSelectivity selectivity = attached ? attached->selectivity : JoinSelectivity();
  double share_after = 1;
  for (const EqualColumns& equal : classes_) {
    if ((equal.owners & a.operands) == 0 || (equal.owners & b.operands) == 0) continue;
    selectivity.add_equality(equal.member_in(a.operands).side, equal.member_in(b.operands).side);
  }
  for (const Condition& condition : conditions_) {
    if (!is_first_complete(condition.reads, a.operands, b.operands)) continue;
    if (attached) {
      share_after *= condition.selectivity;
    } else if (condition.sides) {
      selectivity.add_equality(condition.sides->first, condition.sides->second);
    } else {
      selectivity.add_other(condition.selectivity);
    }
  }

  Estimate estimate =
      selectivity.apply(attached ? attached->attachment->kind : JoinKind::inner, a.estimate, b.estimate);
  const auto [fewer, more] = std::minmax(a.estimate.rows, b.estimate.rows);
  double cost = estimate.rows + fewer * smaller_input_work + more * larger_input_work;
  if (!selectivity.has_equality()) cost += a.estimate.cautious_rows() * b.estimate.cautious_rows() * keyless_pair_work;
  estimate.rows = std::max(1.0, estimate.rows * share_after);
  return Step{{a.operands | b.operands, estimate}, cost, attached || (neighbours(a.operands) & b.operands) != 0};
}

Node JoinGraph::take_operand(Operands operand) {
  std::vector<Expr> conjuncts;
  for (const Condition& condition : conditions_) {
    if (condition.reads == operand) conjuncts.push_back(condition.conjunct);
  }
  for (const EqualColumns& equal : classes_) {
    for (const Member& member : equal.members) {
      if (member.owner != operand || &member == &equal.member_in(operand)) continue;
      conjuncts.push_back(Expr::call(Function::equal, {equal.member_in(operand).column, member.column}));
    }
  }
  Node node = std::move(operands_[std::countr_zero(operand)].node);
  put_filter_above(node, std::move(conjuncts));
  return node;
}

std::vector<Expr> JoinGraph::conjuncts_between(Operands a, Operands b) const {
  std::vector<Expr> conjuncts;
  for (const EqualColumns& equal : classes_) {
    if ((equal.owners & a) == 0 || (equal.owners & b) == 0) continue;
    conjuncts.push_back(Expr::call(Function::equal, {equal.member_in(a).column, equal.member_in(b).column}));
  }
  for (const Condition& condition : conditions_) {
    if (is_first_complete(condition.reads, a, b)) conjuncts.push_back(condition.conjunct);
  }
  return conjuncts;
}

Node JoinGraph::join(Operands a, Node a_node, Operands b, Node b_node) {
  if (attachment_in(a)) return join(b, std::move(b_node), a, std::move(a_node));
  std::vector<Expr> conjuncts = conjuncts_between(a, b);
  const Operand* attached = attachment_in(b);
  if (!attached) {
    return make_node(Join{JoinKind::inner, condition_of(std::move(conjuncts))}, std::move(a_node), std::move(b_node));
  }
  Node node = make_node(*attached->attachment, std::move(a_node), std::move(b_node));
  put_filter_above(node, std::move(conjuncts));
  return node;
}

}  // namespace reweave::engine::logical
