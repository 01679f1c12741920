#include "props/oracle/latitude/openness.h"

#include <format>

#include "props/oracle/latitude/doubts/doubts.h"
#include "props/oracle/latitude/sql_function.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// `reweave_varies`, which also collects the spellings that it meets.
class Variation {
 public:
  explicit Variation(std::set<Value>& spellings) : spellings_(spellings) {}

  void add(SqlArguments arguments) {
    for (std::size_t i = 0; i < arguments.size() && !differs_; ++i) {
      const Value value = to_value(arguments[i]);
      if (i == first_.size()) first_.push_back(value);
      if (value == first_[i]) continue;
      differs_ = any_spelling(value) != any_spelling(first_[i]);
      respelled_.insert({value, first_[i]});
    }
  }

  /// Its windows are whole partitions, which no row leaves.
  static void remove(SqlArguments) {}

  void report(sqlite3_context* context) {
    if (!differs_) spellings_.insert(respelled_.begin(), respelled_.end());
    sqlite3_result_int(context, differs_ ? 2 : static_cast<int>(!respelled_.empty()));
  }

 private:
  std::set<Value>& spellings_;
  Row first_;
  std::set<Value> respelled_;
  bool differs_ = false;
};

/// `reweave_witness`, which is always true, and notes whether it ever saw a row.
class Witness {
 public:
  explicit Witness(bool& seen) : seen_(seen) {}

  void add(SqlArguments) { seen_ = true; }
  static void remove(SqlArguments) {}
  static void report(sqlite3_context* context) { sqlite3_result_int(context, 1); }

 private:
  bool& seen_;
};

/// The whole query, changed so that `witness` runs whenever `doubted` does.
std::string with_witness(const Select& query, const Select& doubted, const std::string& witness) {
  const std::string test = std::format("SELECT reweave_witness() AS reweave_seen FROM ({})", witness);
  if (doubted.use == Select::Use::result) return std::format("{} {}", text_of(query.with), test);
  const bool in_limit = doubted.whole.data() >= std::to_address(query.unlimited.end());
  // Side by side, neither sees the other's names.
  // The OFFSET keeps SQLite from merging the test into the enclosing query, which might then skip it.
  return replaced(
      in_limit ? query.whole : query.unlimited, doubted.body,
      std::format(
          "SELECT reweave_body.* FROM ({}) CROSS JOIN ({}) AS reweave_body WHERE reweave_seen LIMIT -1 OFFSET 0", test,
          text_of(doubted.body)));
}

}  // namespace

Openness find_openness(const Connection& connection, const std::string& sql, const SqlRewrite& rewrite) {
  const std::vector<Token> tokens = tokenize(sql);
  Openness openness;
  bool seen = false;
  const LentAggregate<Variation, std::set<Value>> varies(connection, "reweave_varies", openness.spellings);
  const LentAggregate<Witness, bool> witness(connection, "reweave_witness", seen);

  const std::vector<Select> selects = outline_all(tokens);
  for (const Select& select : selects) {
    for (const Doubt& doubt : list_doubts(select)) {
      try {
        seen = false;
        Bindings bindings{std::max<std::size_t>(select.cores.front().items.size(), 1)};
        Statement statement = prepare_variation(connection, bindings, [&](const Bindings& known) {
          return rewrite(with_witness(selects.front(), select, doubt.witness(known)));
        });
        while (statement.step() && !seen) {
        }
        if (seen && !openness.cause) openness.cause = doubt.cause;
      } catch (const SqliteError& error) {
        openness.untested = {std::format("could not rule out ({}) that {}", error.what(), doubt.cause.reason),
                             doubt.cause.clause};
      }
    }
  }
  return openness;
}

}  // namespace reweave::props
