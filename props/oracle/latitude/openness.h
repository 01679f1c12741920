#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "props/oracle/comparison.h"
#include "props/sqlite/connection.h"

namespace reweave::props {

/// The choices that SQL leaves to an engine, for one query on one database.
struct Openness {
  /// Values of which another spelling may stand for their group.
  std::set<Value> spellings;
  /// The first choice that can change the answer by more than that.
  std::optional<Inconclusive> cause;
  /// A doubt that SQLite could not test.
  std::optional<Inconclusive> untested;
};

using SqlRewrite = std::function<std::string(std::string)>;

/// Puts each doubt about `sql`, whose views are spelled out, to the data. A doubt about a subquery is tested in place,
/// for every outer row that evaluates it. Each test passes through `rewrite`.
Openness find_openness(const Connection& connection, const std::string& sql,
                       const SqlRewrite& rewrite = std::identity());

}  // namespace reweave::props
