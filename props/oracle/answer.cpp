#include "props/oracle/answer.h"

#include <algorithm>
#include <format>
#include <limits>

#include <set>
#include "props/oracle/rewrite.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// How many rows are read beyond a LIMIT, in case they tie with the last one.
constexpr std::size_t rows_beyond_limit = 200'000;

class AnswerReader {
 public:
  AnswerReader(const Connection& connection, Tokens tokens, const std::vector<std::string>& columns,
               std::size_t max_rows)
      : connection_(connection), select_(outline(tokens)), bindings_{columns.size(), columns}, max_rows_(max_rows) {}

  Answer read() {
    if (select_.order_by.empty()) return read_unkeyed();
    std::optional<Answer> keyed = read_keyed();
    const bool keys_may_split_rows = keyed && select_.cores[0].distinct && keyed_->width > bindings_.width;
    if (keyed && !keys_may_split_rows) return std::move(*keyed);
    Answer answer = read_unkeyed();
    if (keyed && keyed->rows.size() == answer.rows.size()) return std::move(*keyed);
    answer.unknown_order = {"a row has no single value to be ordered by", "ORDER BY " + order_list()};
    return answer;
  }

 private:
  std::string order_list() const {
    return std::string(text_of(Tokens(select_.unordered.end() + 2, select_.unlimited.end())));
  }

  /// The value of a LIMIT or OFFSET, or nothing if it is missing or negative.
  std::optional<std::size_t> evaluate_bound(Tokens expression) const {
    if (expression.empty()) return std::nullopt;
    if (const auto number = whole_number(expression)) return number;
    const std::string sql =
        std::format("{} SELECT CAST(0 + ({}) AS INTEGER)", text_of(select_.with), text_of(expression));
    const Value value = connection_.query(sql).at(0).at(0);
    const auto* bound = std::get_if<std::int64_t>(&value);
    if (bound == nullptr) throw SqliteError("datatype mismatch");
    return *bound < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(*bound));
  }

  Answer read_rows(Statement statement) const {
    constexpr std::size_t endless = std::numeric_limits<std::size_t>::max() / 4;
    const std::size_t first = std::min(evaluate_bound(select_.offset).value_or(0), endless);
    const std::size_t last = first + std::min(evaluate_bound(select_.limit).value_or(endless), endless);
    Answer answer;
    while (!answer.truncated && statement.step()) {
      answer.rows.push_back(statement.row());
      const std::size_t count = answer.rows.size();
      if (count > max_rows_ && count <= last) throw SqliteError(std::format("more than {} rows", max_rows_));
      answer.truncated = count > last + std::min(rows_beyond_limit, max_rows_);
    }
    answer.first = std::min(first, answer.rows.size());
    answer.last = std::min(last, answer.rows.size());
    return answer;
  }

  Answer read_unkeyed() const { return read_rows(connection_.prepare(text_of(select_.unlimited))); }

  std::optional<Answer> read_keyed() {
    if (!with_sort_keys(select_, bindings_)) return std::nullopt;
    Answer answer = read_rows(prepare_variation(connection_, bindings_, [this](const Bindings& bindings) {
      keyed_ = with_sort_keys(select_, bindings);
      return std::format("{} {} ORDER BY {}", text_of(select_.with), keyed_->sql, order_list());
    }));
    answer.keys.resize(answer.rows.size());
    for (const SortKey& key : keyed_->keys) {
      answer.key_columns.push_back(key.column);
      const Collation collation = collation_matters(answer.rows, key.column) ? collation_of(key) : Collation::binary;
      for (std::size_t i = 0; i < answer.rows.size(); ++i) {
        answer.keys[i].push_back(canonical(answer.rows[i].at(key.column), collation));
      }
    }
    for (Row& row : answer.rows) row.resize(bindings_.width);
    return answer;
  }

  static bool collation_matters(const std::vector<Row>& rows, std::size_t column) {
    return std::adjacent_find(rows.begin(), rows.end(), [column](const Row& left, const Row& right) {
             const Value& a = left.at(column);
             const Value& b = right.at(column);
             return std::holds_alternative<std::string>(a) && a != b && any_spelling(a) == any_spelling(b);
           }) != rows.end();
  }

  Collation collation_of(const SortKey& key) const {
    if (key.collation == "nocase") return Collation::nocase;
    if (key.collation == "rtrim") return Collation::rtrim;
    if (!key.collation.empty()) return Collation::binary;
    if (select_.cores.size() == 1) return column_collation(keyed_->sql, key.column);
    // A compound takes the collation of the first arm to have one, and every table column has one.
    for (const Core& core : select_.cores) {
      const Collation collation = column_collation(std::string(text_of(core.whole)), key.column);
      if (collation != Collation::binary || core.has_star()) return collation;
      if (key.column >= core.items.size()) continue;
      const Tokens item = core.items[key.column].expression;
      if (is_column(item) || find_keyword(item, {"collate"}) < item.size()) return collation;
    }
    return Collation::binary;
  }

  /// Sees how many of four strings stay distinct in a UNION that takes its collation from the column.
  Collation column_collation(const std::string& select, std::size_t column) const {
    const std::string sql = std::format(
        "{} SELECT * FROM ({}SELECT c{} FROM reweave_rows UNION VALUES ('a'), ('A'), ('a '), ('a  '))",
        text_of(select_.with), name_columns("SELECT * FROM (" + select + ") LIMIT 0", keyed_->width), column);
    const std::size_t distinct = connection_.query(sql).size();
    if (distinct == 2) return Collation::rtrim;
    return distinct == 3 ? Collation::nocase : Collation::binary;
  }

  const Connection& connection_;
  Select select_;
  Bindings bindings_;
  std::size_t max_rows_;
  std::optional<KeyedSelect> keyed_;
};

}  // namespace

Answer read_answer(const Connection& connection, std::string_view sql, const std::vector<std::string>& columns,
                   std::size_t max_rows) {
  const std::vector<Token> tokens = tokenize(sql);
  return AnswerReader(connection, tokens, columns, max_rows).read();
}

std::optional<bool> finds_rows(const Connection& connection, std::string_view sql, std::span<const Row> wanted,
                               std::size_t max_rows) {
  const std::vector<Token> tokens = tokenize(sql);
  Statement statement = connection.prepare(text_of(outline(tokens).unlimited));
  std::multiset<Row> unseen(wanted.begin(), wanted.end());
  for (std::size_t read = 0; !unseen.empty() && statement.step(); ++read) {
    if (read == max_rows) return std::nullopt;
    unseen.extract(statement.row());
  }
  return unseen.empty();
}

}  // namespace reweave::props
