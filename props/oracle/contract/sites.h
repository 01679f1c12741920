#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "props/oracle/contract/contract.h"
#include "props/oracle/rewrite.h"

namespace reweave::props {

/// Writes a query, valid wherever some SELECT is, whose column `reweave_value` holds the `Pools` to choose from.
using Witness = std::function<std::string(const Bindings&)>;

/// A place where SQL lets an engine choose, and how to ask the data whether there is anything to choose between.
struct Site {
  /// What makes the choice: an expression, one arm of a SELECT, its set operators, or its cut to some rows.
  enum class Stage { expression, arm, merge, cut };

  Stage stage = Stage::expression;
  /// The expressions, each with a column of the witness's pools unless there is only one. At another stage: the arm,
  /// or the SELECT's body, whose columns are those of the pools.
  std::vector<Tokens> spots;
  /// What a choice here leaves open.
  Freedom freedom;
  Witness witness;

  /// For a `picked` freedom: writes a spot anew, so that it gives placeholders for its open columns.
  std::function<std::string(const Site&, std::size_t spot)> with_picks;

  // What the witness has shown.
  Bindings bindings;
  /// By spot or by column, those that have a choice.
  std::map<std::size_t, Freedom> open;
};

/// The sites of `select` itself, without its subqueries. They refer to `select`, which must outlive them.
std::vector<Site> list_sites(const Select& select);

// The parts of `list_sites`.
void add_expression_sites(const Select& select, const Core& core, std::vector<Site>& sites);

inline constexpr std::string_view respelled_reason =
    "equal values are spelled differently, and either may stand for both";

}  // namespace reweave::props
