#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "props/text/outline.h"

// The pieces of an expression that decide whether its value is determined.

namespace reweave::props {

struct Call {
  Tokens whole;  ///< From its name to the end of any FILTER and OVER.
  bool distinct = false;
  std::vector<Tokens> arguments;
  Tokens filter;
  Tokens over;  ///< A window's name, or its parenthesised definition.

  const Token& name() const { return whole[0]; }
  /// However its name is quoted.
  bool calls_any(std::initializer_list<std::string_view> names) const;
  bool is_window() const { return !over.empty(); }
  bool is_aggregate() const;
};

/// The call whose name is at `position`, if there is one.
std::optional<Call> call_at(Tokens tokens, std::size_t position);

/// The calls in `expression` at any depth, but not those of its subqueries.
std::vector<Call> calls_in(Tokens expression);

struct Window {
  std::vector<Tokens> keys;  ///< PARTITION BY and then ORDER BY: rows that agree on these are peers.
  bool counts_rows = false;  ///< It has a ROWS frame.
};

Window window_of(const Call& call, const Core& core);

/// The largest pieces of `expression` that are columns, subqueries, aggregates or one of `group_terms`.
/// The expression's value is a function of theirs.
std::vector<Tokens> inputs_of(Tokens expression, const Core& core, const std::vector<Tokens>& group_terms);

/// Whether `expression` is just a column's name, qualified or not.
bool is_column(Tokens expression);

/// `expression` without a final `COLLATE name`.
Tokens without_collate(Tokens expression);

/// The value of `expression`, if it is a plain whole number.
std::optional<std::size_t> whole_number(Tokens expression);

/// The position in the select list of the item that `term` names by its alias.
std::optional<std::size_t> aliased_item(Tokens term, const Core& core);

/// The expression that a term of GROUP BY or ORDER BY stands for: an item if it names one, and otherwise the term.
Tokens resolved(Tokens term, const Core& core);

/// Whether an arm has GROUP BY, or an aggregate that is not in a subquery.
bool is_grouped(const Select& select, const Core& core);

}  // namespace reweave::props
