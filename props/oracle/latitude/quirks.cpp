#include "props/oracle/latitude/quirks.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "props/oracle/text/outline.h"

namespace reweave::props {
namespace {

Value as_number(const Value& value) { return canonical(value, Collation::binary); }

Value as_number_even_if_text(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return as_number(value);
  double number = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), number);
  return error == std::errc{} && end == text->data() + text->size() && std::isfinite(number) ? as_number(number)
                                                                                             : value;
}

bool differs_only_by(Value (*convert)(const Value&), const Mismatch& mismatch) {
  const auto converted = [convert](std::vector<Row> rows) {
    for (Row& row : rows) std::ranges::transform(row, row.begin(), convert);
    return std::multiset<Row>(rows.begin(), rows.end());
  };
  return !mismatch.missing.empty() && converted(mismatch.missing) == converted(mismatch.unexpected);
}

bool has_word(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return token.is_any(words); });
}

bool casts_to_numeric(const Select& select) {
  return select.use != Select::Use::result && has_word(select.whole, {"cast"}) &&
         has_word(select.whole, {"numeric", "decimal"});
}

bool is_derived_compound(const Select& select) { return select.use == Select::Use::table && select.cores.size() > 1; }

}  // namespace

std::optional<Inconclusive> find_quirk(const std::string& sql, const Mismatch& mismatch) {
  const std::vector<Token> tokens = tokenize(sql);
  const std::vector<Select> selects = outline_all(tokens);
  // The places: a group's value that an IN tests, and a CAST to NUMERIC in a subquery that is materialised.
  const bool tests_groups = has_word(tokens, {"in"}) && has_word(tokens, {"group", "having"});
  if ((tests_groups || std::ranges::any_of(selects, casts_to_numeric)) && differs_only_by(as_number, mismatch)) {
    return Inconclusive{"the rows differ only as 1 does from 1.0, which SQLite confuses in such a query"};
  }
  const auto compound = std::ranges::find_if(selects, is_derived_compound);
  if (compound == selects.end() || !differs_only_by(as_number_even_if_text, mismatch)) return std::nullopt;
  return Inconclusive{"the rows differ only as 1, 1.0 and '1' do, and any arm of a compound may lend its affinity",
                      std::string(text_of(compound->cores[1].set_operator))};
}

}  // namespace reweave::props
