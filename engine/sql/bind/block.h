#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "engine/sql/bind/build/grouping.h"
#include "engine/sql/bind/build/steps.h"
#include "engine/sql/bind/build/windowing.h"
#include "engine/sql/bind/context.h"
#include "engine/sql/bind/scope.h"
#include "engine/sql/syntax/tree.h"

namespace reweave::engine::binder {

struct Block;

/// The tables of one WITH clause, within those of the clauses around it.
struct WithClause {
  std::span<const syntax::CommonTable> tables;
  const WithClause* outer = nullptr;
};

/// A view or WITH table whose body is being bound, within the one that used it.
struct Expansion {
  const void* definition = nullptr;
  const Expansion* outer = nullptr;
  /// The body of a view in `main` sees no temporary table.
  bool sees_main_only = false;
};

/// All that a SELECT can see of what lies around it.
struct Surroundings {
  Context* context = nullptr;
  Block* outer = nullptr;
  const WithClause* with = nullptr;
  const Expansion* expansion = nullptr;
};

/// The part of a SELECT that an expression stands in, and what that allows.
struct Clause {
  /// For errors.
  std::string_view name;
  /// Where the joins for its subqueries go.
  Steps* steps = nullptr;
  bool allows_aggregates = false;
  bool allows_windows = false;
  bool sees_aliases = true;
};

/// One SELECT ... FROM while its expressions are bound.
struct Block {
  explicit Block(const Surroundings& around) : around(around), grouping(*around.context), windowing(*around.context) {}

  Context& context() const { return *around.context; }

  /// What a subquery in one of its expressions sees.
  Surroundings inside() { return {around.context, this, around.with, around.expansion}; }

  Surroundings around;
  Scope scope;
  /// For their aliases.
  std::span<const syntax::ResultColumn> results;
  std::span<const syntax::NamedWindow> windows;
  /// In its results or its ORDER BY.
  bool calls_window = false;
  Clause clause;
  Grouping grouping;
  Windowing windowing;
  /// How often a name has resolved to one of its sources.
  std::size_t column_uses = 0;
};

/// Puts a block in `clause` while it lives.
class InClause {
 public:
  InClause(Block& block, const Clause& clause) : block_(block), before_(std::exchange(block.clause, clause)) {}
  InClause(const InClause&) = delete;
  InClause& operator=(const InClause&) = delete;
  ~InClause() { block_.clause = before_; }

 private:
  Block& block_;
  Clause before_;
};

}  // namespace reweave::engine::binder
