#include "props/oracle/latitude/quirks.h"

#include <set>

#include "props/text/tokens.h"

namespace reweave::props {
namespace {

bool differs_only_as_one_from_one_point_zero(const Mismatch& mismatch) {
  const auto respelled = [](std::vector<Row> rows) {
    for (Row& row : rows) {
      for (Value& value : row) value = canonical(value, Collation::binary);
    }
    return std::multiset<Row>(rows.begin(), rows.end());
  };
  return !mismatch.missing.empty() && respelled(mismatch.missing) == respelled(mismatch.unexpected);
}

}  // namespace

std::optional<Inconclusive> find_quirk(const std::string& sql, const Mismatch& mismatch) {
  const std::vector<Token> tokens = tokenize(sql);
  const bool tests_groups =
      has_word(tokens, {"in"}) && has_word(tokens, {"group", "having", "min", "max", "sum", "total", "avg", "count"});
  if (!tests_groups || !differs_only_as_one_from_one_point_zero(mismatch)) return std::nullopt;
  return Inconclusive{"the rows differ only as 1 does from 1.0, which SQLite confuses in such a query"};
}

}  // namespace reweave::props
