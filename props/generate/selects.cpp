#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "props/generate/context.h"

namespace reweave::props {
namespace {

/// Writes one arm of a query: everything from SELECT up to ORDER BY.
class ArmWriter {
 public:
  /// With `settled`, equal values of a column are identical, as anything that picks among them needs.
  ArmWriter(QueryContext& context, QueryRequest request, bool settled)
      : context_(context), choices_(context.choices), request_(std::move(request)), settled_(settled) {
    write_from_and_where();
    if (context.features.use(Feature::grouping, 45) || (request_.one_row && !choices_.chance(30))) write_grouping();
    if (context.features.use(Feature::windows, request_.one_row ? 10 : 55)) write_windows();
    distinct_ = context.features.use(Feature::distinct, 30);
    settled_ = settled_ || (distinct_ && !request_.outermost);
    write_items();
  }

  Relation relation() const {
    std::vector<std::string> list;
    Relation relation{.rows = scope_.rows};
    for (std::size_t i = 0; i < items_.size(); ++i) {
      list.push_back(items_[i].sql + " AS " + aliases_[i]);
      Term& column = relation.columns.emplace_back(items_[i]);
      column.sql = aliases_[i];
      column.constant = false;
    }
    relation.sql = std::format("SELECT {}{:n:}{}{}{}", distinct_ ? "DISTINCT " : "", list, from_and_where_, group_by(),
                               having_and_windows_);
    return relation;
  }

  bool is_one_row() const { return grouped_ && keys_.empty(); }

  /// Whether a star may be added to the select list.
  bool shows_plain_rows() const { return allows_star_ && !distinct_ && scope_.has_columns; }

  /// A sort key that need not be in the select list, unless DISTINCT has left only those.
  std::optional<std::string> draw_sort_expression() {
    const Term term = distinct_ ? choices_.pick(items_) : generate_expression(context_, scope_, Kind::any);
    return term.constant ? std::nullopt : std::optional(term.sql);
  }

 private:
  void write_from_and_where() {
    FromClause from = generate_from(context_);
    scope_ = from.scope;
    allows_star_ = from.allows_star;
    if (request_.outer != nullptr) {
      from.conditions.push_back(generate_match(context_, *request_.outer, scope_).sql);
      // Whatever is nested in here runs for each outer row, and so has to be cheap.
      scope_.rows = std::max(scope_.rows, std::min(scope_.rows * request_.outer->rows, max_join_rows));
    }
    if (context_.features.use(Feature::filters, request_.outermost ? 65 : 40) ||
        context_.features.use(Feature::subqueries, 30)) {
      Scope visible = scope_;
      if (request_.outer != nullptr) visible.terms.push_back(choices_.pick(request_.outer->terms));
      from.conditions.push_back(generate_filter(context_, visible, 2));
    }
    from_and_where_ = std::format(" FROM {}{}{:s}", from.sql, from.conditions.empty() ? "" : " WHERE ",
                                  std::views::join_with(from.conditions, std::string_view(" AND ")));
  }

  void write_grouping() {
    grouped_ = true;
    Scope groups{.has_columns = false};
    if (!request_.one_row && choices_.chance(85)) {
      choices_.repeat(SpanKind::item, {.min = 1, .max = 3, .percent = 30}, [&] {
        Term key = generate_expression(context_, scope_, Kind::any);
        if (key.constant || key.sql.contains("SELECT")) key = scope_.terms[0];
        // Which spelling stands for a group is open, so an ambiguous key may only be shown.
        const bool only_shown = key.ambiguous && request_.outermost && request_.kinds.empty() && !settled_;
        const bool hidden = key.ambiguous && !only_shown && choices_.chance(30);
        if (!only_shown && !hidden) key = unambiguous(key);
        keys_.push_back(key.sql);
        groups.rows = std::min(scope_.rows, groups.rows * std::max(1 / key.collision, 3.0));
        if (!hidden) (only_shown ? shown_keys_ : groups.terms).push_back(key);
      });
    }
    choices_.repeat(SpanKind::item, {.min = 1, .max = 3, .percent = 40},
                    [&] { groups.terms.push_back(generate_aggregate(context_, scope_)); });
    scope_ = std::move(groups);
    if (!keys_.empty() && context_.features.use(Feature::filters, 25)) {
      having_and_windows_ = " HAVING " + generate_filter(context_, scope_, 1);
    }
  }

  void write_windows() {
    shown_keys_.clear();
    having_and_windows_ += add_windows(context_, scope_);
  }

  void add_item(Term item) {
    items_.push_back(settled_ ? unambiguous(std::move(item)) : std::move(item));
    aliases_.push_back(context_.new_name('x'));
  }

  void write_items() {
    // The last term is an aggregate or a window function, if there are any, and is always shown.
    for (const Kind kind : request_.kinds) {
      const bool prefers_last = !scope_.has_columns && items_.empty();
      const Scope last{{scope_.terms.back()}, scope_.rows, false};
      add_item(prefers_last ? pick_term(context_, last, kind) : generate_expression(context_, scope_, kind));
    }
    if (!request_.kinds.empty()) return;
    for (const Term& key : shown_keys_) add_item(key);
    if (!scope_.has_columns) {
      for (const Term& term : scope_.terms) {
        if (&term == &scope_.terms.back() || !choices_.chance(12)) add_item(term);
      }
    }
    const Length length = scope_.has_columns ? Length{1, 6, 70} : Length{0, 2, 20};
    choices_.repeat(SpanKind::item, length, [&] {
      const Term item = generate_expression(context_, scope_, Kind::any);
      const bool repeats = std::any_of(items_.begin(), items_.end(), [&](const Term& t) { return t.sql == item.sql; });
      if (!repeats || choices_.chance(20)) add_item(item);
    });
    key_style_ = keys_.empty() ? 0 : choices_.weighted({6, 1, 1});
  }

  /// Names each key by its expression, or by the position or alias of the item that shows it.
  std::string group_by() const {
    std::vector<std::string> terms = keys_;
    for (std::string& term : terms) {
      const auto item = std::find_if(items_.begin(), items_.end(), [&](const Term& i) { return i.sql == term; });
      const auto position = static_cast<std::size_t>(item - items_.begin());
      if (item != items_.end() && key_style_ > 0)
        term = key_style_ == 1 ? std::to_string(position + 1) : aliases_[position];
    }
    return terms.empty() ? "" : std::format(" GROUP BY {:n:}", terms);
  }

  QueryContext& context_;
  Choices& choices_;
  QueryRequest request_;
  bool settled_;
  Scope scope_;
  bool allows_star_ = true;
  bool grouped_ = false;
  bool distinct_ = false;
  std::string from_and_where_;
  std::vector<std::string> keys_;
  std::vector<Term> shown_keys_;
  std::size_t key_style_ = 0;
  std::string having_and_windows_;
  std::vector<Term> items_;
  std::vector<std::string> aliases_;
};

/// Adds arms to `query`. In a subquery their columns are of one kind, as SQLite's affinity is otherwise unspecified.
void add_arms(QueryContext& context, Relation& query, bool outermost, bool settled) {
  QueryRequest request;
  for (Term& column : query.columns) {
    const bool may_mix = outermost && is_numeric(column.kind) && context.features.has(Feature::mixed_types);
    request.kinds.push_back(may_mix ? Kind::number : column.kind);
    column.stored = false;
  }
  context.choices.repeat(SpanKind::query, {.min = 1, .max = 3, .percent = 25}, [&] {
    // Wide rows seldom have anything in common.
    constexpr std::string_view set_operators[] = {"UNION ALL", "UNION", "EXCEPT", "INTERSECT"};
    const std::string_view set_operator =
        set_operators[context.choices.weighted({4, 4, 2, query.columns.size() > 2 ? 0U : 3U})];
    const Relation arm = ArmWriter(context, request, settled).relation();
    query.sql += std::format(" {} {}", set_operator, arm.sql);
    query.rows += arm.rows;
    for (std::size_t i = 0; i < arm.columns.size(); ++i) {
      Term& column = query.columns[i];
      column.tame = column.tame && arm.columns[i].tame;
      column.ambiguous = column.ambiguous || column.kind == Kind::number || column.kind == Kind::any;
      column.collision = std::max(column.collision, arm.columns[i].collision);
    }
  });
}

void add_limit(QueryContext& context, Relation& query, bool one_row) {
  Choices& choices = context.choices;
  const int limit =
      one_row ? 1
              : (choices.chance(4) ? choices.pick({-1, 1000, 0}) : choices.pick({1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 20}));
  query.sql += std::format(" LIMIT {}", limit);
  if (query.rows > 10 && choices.chance(18)) query.sql += std::format(" OFFSET {}", choices.pick({1, 1, 2, 3, 0}));
  if (limit >= 0) query.rows = std::min<double>(query.rows, limit);
}

/// Orders by every column, so that rows which tie are identical.
void add_total_order(Choices& choices, Relation& query) {
  const std::size_t width = query.columns.size();
  const std::size_t start = choices.below(width);
  for (std::size_t i = 0; i < width; ++i) {
    query.sql +=
        std::format("{}{}{}", i == 0 ? " ORDER BY " : ", ", ((start + i) % width) + 1, generate_direction(choices));
  }
}

/// Orders by a few keys, so that ties are common. `arm` is null for a compound.
void add_partial_order(QueryContext& context, Relation& query, ArmWriter* arm) {
  Choices& choices = context.choices;
  const char* separator = " ORDER BY ";
  choices.repeat(SpanKind::item, {.min = 1, .max = 3, .percent = 35}, [&] {
    const std::size_t column = choices.below(query.columns.size());
    std::string key = choices.chance(50) ? query.columns[column].sql : std::to_string(column + 1);
    const bool may_recollate = query.columns[column].kind == Kind::text && !query.columns[column].ambiguous;
    if (arm != nullptr && may_recollate && context.features.use(Feature::collations, 40)) key += " COLLATE NOCASE";
    if (arm != nullptr && choices.chance(30)) key = arm->draw_sort_expression().value_or(key);
    query.sql += std::exchange(separator, ", ") + key + generate_direction(choices);
  });
}

Relation write_outermost(QueryContext& context) {
  const bool compound = context.nest(Feature::set_operators, 55);
  ArmWriter arm(context, {.outermost = !compound}, false);
  Relation query = arm.relation();
  if (compound) {
    add_arms(context, query, true, false);
  } else if (arm.shows_plain_rows() && context.choices.chance(12)) {
    query.sql.insert(std::string_view("SELECT").size(), " *,");
  }
  if (context.features.use(Feature::ordering, 75)) add_partial_order(context, query, compound ? nullptr : &arm);
  if (context.features.use(Feature::limits, 55)) add_limit(context, query, false);
  return query;
}

Relation write_nested(QueryContext& context, const QueryRequest& request) {
  const bool compound = !request.one_row && context.nest(Feature::set_operators, 35);
  bool limited = !request.one_row && context.features.use(Feature::limits, 35);
  const ArmWriter arm(context, request, compound || limited || request.one_row);
  Relation query = arm.relation();
  if (compound) add_arms(context, query, false, true);
  limited = limited || (request.one_row && !arm.is_one_row());
  if (limited || context.features.use(Feature::ordering, 5)) add_total_order(context.choices, query);
  if (limited) add_limit(context, query, request.one_row);
  return query;
}

}  // namespace

Relation generate_query(QueryContext& context, const QueryRequest& request) {
  if (request.outermost) return context.choices.spanned(SpanKind::query, [&] { return write_outermost(context); });
  --context.levels_left;
  Relation query = context.choices.spanned(SpanKind::query, [&] { return write_nested(context, request); });
  ++context.levels_left;
  return query;
}

}  // namespace reweave::props
