#pragma once

#include <string>
#include <vector>

#include "props/text/tokens.h"

// The clauses of a SELECT that SQLite has accepted. Expressions stay runs of tokens. A missing clause is empty.

namespace reweave::props {

struct SelectItem {
  Tokens whole;
  Tokens expression;
  std::string alias;

  bool is_star() const { return expression.back().is("*"); }
  /// In lower case, as an enclosing query would name it.
  std::string name() const;
};

/// One arm of a compound, or all of a simple SELECT up to its ORDER BY. A VALUES list has no items.
struct Core {
  Tokens set_operator;  ///< What joins it to the arms before.
  Tokens whole;
  bool distinct = false;
  std::vector<SelectItem> items;
  Tokens after_items;
  Tokens from;
  Tokens where;
  std::vector<Tokens> group_by;
  Tokens having;
  std::vector<Tokens> named_windows;  ///< Each `name AS (...)`.

  bool has_star() const;
  /// Whether UNION, INTERSECT or EXCEPT comes before it.
  bool removes_duplicates() const { return set_operator.size() == 1; }
};

struct OrderTerm {
  Tokens expression;  ///< With any COLLATE, and without the direction.
  Tokens direction;   ///< Such as `DESC NULLS LAST`.
};

struct Select {
  /// What is done with its rows. A `list` follows IN. Of a scalar subquery only the first counts, and of EXISTS only
  /// whether there is one.
  enum class Use { result, table, list, scalar, exists };

  Use use = Use::result;
  Tokens whole;
  Tokens with;
  std::vector<Tokens> common_tables;  ///< Each `name AS (...)` of `with`.
  Tokens body;                        ///< All that follows `with`.
  Tokens unlimited;                   ///< `whole` up to its LIMIT.
  Tokens unordered;                   ///< `body` up to its ORDER BY or LIMIT.
  std::vector<Core> cores;
  std::vector<OrderTerm> order_by;
  Tokens limit;
  Tokens offset;

  /// Whether it is a subquery of which only some rows count, so that their order does.
  bool is_cut() const { return use == Use::scalar || (!limit.empty() && (use == Use::table || use == Use::list)); }

  /// Whether it has an arm that removes duplicates, and COLLATE in its ORDER BY.
  bool is_recollated_set() const;
};

Select outline(Tokens tokens);

/// The outline of `tokens`, and then of every SELECT nested in it.
std::vector<Select> outline_all(Tokens tokens);

/// The terms of an ORDER BY list.
std::vector<OrderTerm> order_terms(Tokens list);

/// Whether an operand may end with `token`, so that what follows is not another.
bool ends_expression(const Token& token);

/// Whether the token at `position` opens a subquery.
bool opens_subquery(Tokens tokens, std::size_t position);

}  // namespace reweave::props
