#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/expr/expr.h"

namespace reweave::engine {

using Values = std::vector<Value>;
using MakeExpr = std::function<Expr(std::vector<Expr> arguments)>;

/// Expects `make` to give what SQLite gives for `sql`, whose arguments are `?1`, `?2` and so on, on every combination
/// of `domains`. It tries each way in which a value can reach a kernel: in a typed column with and without NULLs, in a
/// mixed one, as a literal and as a parameter; as a result, and as a predicate over all rows and over some.
void expect_like_sqlite(const std::string& sql, const MakeExpr& make, const std::vector<Values>& domains);
void expect_like_sqlite(const std::string& sql, Function function, const std::vector<Values>& domains,
                        Collation collation = Collation::binary);

/// The values of a list of SQL expressions, as SQLite reads them.
Values values_of(const std::string& list);

}  // namespace reweave::engine
