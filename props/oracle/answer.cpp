#include "props/oracle/answer.h"

#include <algorithm>
#include <format>
#include <limits>
#include <ranges>
#include <set>

#include "props/text/terms.h"

namespace reweave::props {

KeyedQuery::KeyedQuery(Connection connection, std::string_view sql, const std::vector<std::string>& columns,
                       std::size_t max_rows)
    : connection_(std::move(connection)),
      tokens_(tokenize(sql)),
      select_(outline(tokens_)),
      shown_(columns.size()),
      max_rows_(max_rows),
      sql_(text_of(select_.unlimited)),
      keyed_{.width = shown_} {
  if (!select_.order_by.empty()) add_keys({shown_, columns});
}

void KeyedQuery::add_keys(Bindings bindings) {
  const std::string_view order = text_of(select_.unlimited.subspan(select_.with.size() + select_.unordered.size()));
  std::optional<KeyedSelect> keyed = with_sort_keys(select_, bindings);
  std::string sql;
  if (keyed) {
    prepare_variation(connection_, bindings, [&](const Bindings& known) {
      keyed = with_sort_keys(select_, known);
      return sql = std::format("{} {} {}", text_of(select_.with), keyed->sql, order);
    });
  }
  const auto count = [&](std::string_view query) {
    return connection_.query(std::format("SELECT count(*) FROM ({})", query));
  };
  const bool keys_may_split_rows = keyed && select_.cores[0].distinct && keyed->width > shown_;
  if (!keyed || (keys_may_split_rows && count(sql) != count(sql_))) {
    unknown_order_ = {"a row has no single value to be ordered by", std::string(order)};
    return;
  }
  sql_ = std::move(sql);
  keyed_ = std::move(*keyed);
}

/// The value of a LIMIT or OFFSET, or nothing if it is missing or negative.
std::optional<std::size_t> KeyedQuery::evaluate_bound(Tokens expression) const {
  if (expression.empty()) return std::nullopt;
  if (const auto number = whole_number(expression)) return number;
  const Value value =
      connection_.query(std::format("{} SELECT CAST(0 + ({}) AS INTEGER)", text_of(select_.with), text_of(expression)))
          .at(0)
          .at(0);
  const auto* bound = std::get_if<std::int64_t>(&value);
  if (bound == nullptr) throw SqliteError("datatype mismatch");
  return *bound < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(*bound));
}

Answer KeyedQuery::read(const RowSource& source, std::string_view sql) const {
  // So many are read beyond a LIMIT, in case they tie with the last that it keeps.
  const std::size_t beyond_limit = std::min<std::size_t>(200'000, max_rows_);
  constexpr std::size_t endless = std::numeric_limits<std::size_t>::max() / 4;
  const std::size_t first = std::min(evaluate_bound(select_.offset).value_or(0), endless);
  const std::size_t last = first + std::min(evaluate_bound(select_.limit).value_or(endless), endless);
  auto rows = source(sql, 1 + (last > max_rows_ ? max_rows_ : last + beyond_limit));
  if (!rows) throw SqliteError(rows.error());
  const std::size_t count = rows->size();
  if (std::min(count, last) > max_rows_) throw TooManyRows(std::format("more than {} rows", max_rows_));

  Answer answer{.rows = std::move(*rows),
                .first = std::min(first, count),
                .last = std::min(last, count),
                .truncated = count > last + beyond_limit};
  for (const auto& [key, term] : std::views::zip(keyed_.keys, select_.order_by)) {
    const auto is_text = [&](const Row& row) { return std::holds_alternative<std::string>(row.at(key.column)); };
    const bool descending = has_word(term.direction, {"desc"});
    answer.keys.push_back(
        {key.column, std::ranges::any_of(answer.rows, is_text) ? collation_of(key) : Collation::binary, descending,
         has_word(term.direction, {"nulls"}) ? has_word(term.direction, {"first"}) : !descending});
  }
  if (keyed_.width == shown_) return answer;
  for (Row& row : answer.rows) {
    answer.hidden.emplace_back(std::from_range, std::span(row).subspan(shown_));
    row.resize(shown_);
  }
  return answer;
}

Answer KeyedQuery::read(std::string_view sql) const {
  const auto from_sqlite = [this](std::string_view query, std::size_t most_rows) {
    std::vector<Row> rows;
    Statement statement = connection_.prepare(query);
    while (rows.size() < most_rows && statement.step()) rows.push_back(statement.row());
    return rows;
  };
  return read(from_sqlite, sql);
}

std::optional<bool> KeyedQuery::has_rows(std::span<const Row> wanted) const {
  Statement statement = connection_.prepare(sql_);
  std::multiset<Row> unseen(std::from_range, wanted);
  for (std::size_t read = 0; !unseen.empty() && statement.step(); ++read) {
    if (read == max_rows_) return std::nullopt;
    unseen.extract(statement.row());
  }
  return unseen.empty();
}

Collation KeyedQuery::collation_of(const SortKey& key) const {
  if (key.collation == "nocase") return Collation::nocase;
  if (key.collation == "rtrim") return Collation::rtrim;
  if (!key.collation.empty()) return Collation::binary;
  if (select_.cores.size() == 1) return column_collation(keyed_.sql, key.column);
  // A compound takes the collation of the first arm to have one, and every table column has one.
  for (const Core& core : select_.cores) {
    const Collation collation = column_collation(text_of(core.whole), key.column);
    if (collation != Collation::binary || core.has_star()) return collation;
    if (key.column >= core.items.size()) continue;
    const Tokens item = core.items[key.column].expression;
    if (is_column(item) || find_keyword(item, {"collate"}) < item.size()) return collation;
  }
  return Collation::binary;
}

/// Sees how many of four strings stay distinct in a UNION that takes its collation from the column.
Collation KeyedQuery::column_collation(std::string_view select, std::size_t column) const {
  const std::string sql = std::format(
      "{} SELECT * FROM ({}SELECT c{} FROM reweave_rows UNION VALUES ('a'), ('A'), ('a '), ('a  '))",
      text_of(select_.with), name_columns(std::format("SELECT * FROM ({}) LIMIT 0", select), width()), column);
  const std::size_t distinct = connection_.query(sql).size();
  if (distinct == 2) return Collation::rtrim;
  return distinct == 3 ? Collation::nocase : Collation::binary;
}

}  // namespace reweave::props
