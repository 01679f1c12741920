#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/expr/expr.h"

namespace reweave::engine {

class Pattern;
class ValueSet;

struct ExprNode {
  Expr::Kind kind = Expr::Kind::literal;
  Type type = Type::integer;
  Function function{};
  Collation collation = Collation::binary;
  Encoding encoding = Encoding::utf8;
  /// A column's index or a parameter's slot.
  std::uint32_t index = 0;
  Value value;
  std::vector<Expr> arguments;

  /// Made once, where LIKE has a literal pattern of the usual kind or IN has only literal candidates.
  std::shared_ptr<const Pattern> pattern;
  std::shared_ptr<const ValueSet> candidates;

  // `Expr` works these out from the rest.
  bool reads_columns = false;
  bool reads_parameters = false;
  bool may_fail = false;
  std::uint32_t depth = 1;
  /// Counts a shared subtree each time it is used.
  std::uint64_t size = 1;
  std::uint64_t hash = 0;
};

}  // namespace reweave::engine
