#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/plan/logical/tree.h"
#include "engine/sql/bind/context.h"

namespace reweave::engine::binder {

using ExprVisitor = std::function<void(Expr&)>;

/// Calls `visit` on the root of each expression in `node` and below it.
void for_each_expr(logical::Node& node, const ExprVisitor& visit);

/// Refuses a plan that is too tall for the passes that recurse over it.
void check_height(const logical::Node& node, std::size_t offset);

/// Operators that are yet to be stacked on an input: what a clause's expressions need computed before them.
class Steps {
 public:
  struct Step {
    /// Lacks its first input.
    logical::Node node;
    /// The columns that later steps may read from it.
    std::vector<ColumnId> adds;
  };

  /// `offset` is the part of the query that needs it.
  void add(Step step, std::size_t offset);
  void add_filter(Expr predicate, std::size_t offset);
  void append(Steps later, std::size_t offset);

  /// A column of these steps' own that holds `value`. Equal values share one.
  ColumnId define(const Expr& value, Context& context, std::string_view label = {});

  std::size_t size() const { return steps_.size(); }
  std::span<Step> steps() { return steps_; }
  void for_each_expr(const ExprVisitor& visit);

  /// Stacks the steps on `node`, and leaves none.
  void apply_to(logical::Node& node);

 private:
  std::optional<ColumnId> find_definition(const Expr& value) const;
  bool last_step_can_define(const Expr& value) const;

  std::vector<Step> steps_;
  /// By the hash of the value.
  std::multimap<std::uint64_t, logical::Definition> definitions_;
};

}  // namespace reweave::engine::binder
