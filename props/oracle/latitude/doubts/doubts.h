#pragma once

#include <functional>
#include <string>
#include <vector>

#include "props/oracle/comparison.h"
#include "props/oracle/rewrite.h"

namespace reweave::props {

/// A place where SQL lets an engine choose, and a way to ask the data whether there is anything to choose between.
struct Doubt {
  Inconclusive cause;

  /// Writes a query that returns a row if the choice matters. It is valid wherever the doubted SELECT is. It may call
  /// the aggregate `reweave_varies(...)`, which is 0 if its arguments are the same in all rows, 1 if they are only
  /// spelled differently (1 and 1.0, 'a' and 'A'), and otherwise 2.
  std::function<std::string(const Bindings&)> witness;
};

/// The doubts about `select` itself, without its subqueries. They refer to `select`, which must outlive them.
std::vector<Doubt> list_doubts(const Select& select);

}  // namespace reweave::props
