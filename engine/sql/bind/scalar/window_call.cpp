#include <algorithm>

#include "engine/data/collation.h"
#include "engine/sql/bind/build/relation.h"
#include "engine/sql/bind/scalar/call.h"
#include "engine/sql/bind/scalar/expression.h"

namespace reweave::engine::binder {
namespace {

/// No partition has so many rows, so a longer distance means the same, and sums of distances cannot overflow.
constexpr std::int64_t farthest_row = std::int64_t{1} << 48;

/// A window's parts, some of which may come from the WINDOW clause.
struct WindowParts {
  std::span<const syntax::Expression> partition_by;
  std::span<const syntax::OrderTerm> order_by;
  const syntax::Frame* frame = nullptr;
};

struct TypedCall {
  WindowCall call;
  Type type = Type::integer;
  Traits traits;
};

std::optional<Ranking> find_ranking(std::string_view name) {
  if (same_name(name, "row_number")) return Ranking::row_number;
  if (same_name(name, "rank")) return Ranking::rank;
  return same_name(name, "dense_rank") ? std::optional(Ranking::dense_rank) : std::nullopt;
}

bool is_shift_name(std::string_view name) { return same_name(name, "lag") || same_name(name, "lead"); }

/// A named window may build only on those before it.
WindowParts resolve_window(const syntax::Window& window, std::span<const syntax::NamedWindow> named, Context& context) {
  WindowParts parts;
  if (window.base) {
    const auto& [name, offset] = *window.base;
    const DepthGuard guard = context.descend(offset);
    while (!named.empty() && !same_name(named.back().name.text, name)) named = named.first(named.size() - 1);
    if (named.empty()) reject(offset, "no such window: {}", name);
    parts = resolve_window(named.back().window, named.first(named.size() - 1), context);
    if (window.is_reference) return parts;
    if (!window.partition_by.empty()) reject(offset, "cannot override the PARTITION BY of window {}", name);
    if (!window.order_by.empty() && !parts.order_by.empty()) {
      reject(offset, "cannot override the ORDER BY of window {}", name);
    }
    if (parts.frame != nullptr) reject(offset, "cannot override the frame of window {}", name);
  }
  if (!window.partition_by.empty()) parts.partition_by = window.partition_by;
  if (!window.order_by.empty()) parts.order_by = window.order_by;
  if (window.frame) parts.frame = &*window.frame;
  return parts;
}

/// Whether this is `(SELECT NULL)` or the like: T-SQL's way to ask for no order.
bool is_select_of_literal(const syntax::Expression& expression) {
  const auto* subquery = expression.as<syntax::Subquery>();
  if (subquery == nullptr || !expression.operands.empty() || subquery->select->arms.size() != 1) return false;
  const auto* select = std::get_if<syntax::SimpleSelect>(&subquery->select->arms.front().body);
  if (select == nullptr || select->columns.size() != 1 || !select->from.empty() || select->where || select->having) {
    return false;
  }
  const auto* result = std::get_if<syntax::ResultExpression>(&select->columns.front());
  return result != nullptr && result->expression.as<syntax::Literal>() != nullptr;
}

/// Leaves out constant keys, which tell no rows apart.
logical::Window bind_window_keys(const WindowParts& parts, Block& block) {
  logical::Window window;
  for (const auto& [value, traits] : bind_scalars(parts.partition_by, block)) {
    if (value.is_literal()) continue;
    add_key(window.partition, {block.windowing.column_for(value), traits.collation_or_binary()});
  }
  for (const syntax::OrderTerm& term : parts.order_by) {
    if (is_select_of_literal(term.expression)) continue;
    const auto [value, traits] = bind_scalar(term.expression, block);
    if (value.is_literal()) continue;
    window.order.push_back({block.windowing.column_for(value), term.descending, term.nulls_first,
                            traits.ordering_in(block.context().encoding())});
  }
  return window;
}

std::optional<std::int64_t> bind_frame_bound(const syntax::FrameBound& bound, const syntax::Frame& frame,
                                             Block& block) {
  using Kind = syntax::FrameBound::Kind;
  if (bound.kind == Kind::current_row) return 0;
  if (!bound.distance) return std::nullopt;
  if (frame.unit != syntax::Frame::Unit::rows) refuse(frame.offset, "a RANGE or GROUPS frame with a distance");
  const std::int64_t rows = bind_integer_constant(*bound.distance, "a frame's distance", block);
  if (rows < 0) reject(bound.distance->offset, "a frame's distance cannot be negative");
  return std::min(rows, farthest_row) * (bound.kind == Kind::preceding ? -1 : 1);
}

TypedCall bind_framed(AggregateFunction function, const syntax::Expression& expression, const syntax::Frame* frame,
                      Block& block) {
  const BoundAggregate bound = bind_aggregate_inputs(function, expression, block);
  FramedAggregate framed{bound.call.to_call([&](const Expr& value) { return block.windowing.column_for(value); })};
  if (frame != nullptr) {
    framed.frame = {bind_frame_bound(frame->start, *frame, block), bind_frame_bound(frame->end, *frame, block),
                    frame->unit != syntax::Frame::Unit::rows};
  }
  const Type type = result_type(function, framed.call.argument_types);
  return {std::move(framed), type, bound.traits};
}

TypedCall bind_shift(const syntax::Expression& expression, Block& block) {
  const std::vector<syntax::Expression>& arguments = expression.operands;
  std::vector<Operand> choices{bind_scalar(arguments[0], block)};
  const std::int64_t rows =
      arguments.size() > 1 ? bind_integer_constant(arguments[1], "the offset of lag or lead", block) : 1;
  if (arguments.size() > 2) choices.push_back(bind_scalar(arguments[2], block));

  const Type type = common_type(values_of(choices));
  const bool looks_back = same_name(expression.as<syntax::Call>()->name, "lag");
  Shift shift{block.windowing.column_for(convert(choices.front().value, type)),
              std::clamp(rows, -farthest_row, farthest_row) * (looks_back ? -1 : 1)};
  if (choices.size() > 1) shift.fallback = block.windowing.column_for(convert(choices.back().value, type));
  return {shift, type, computed({}, choices).traits};
}

TypedCall bind_window_function(const syntax::Expression& expression, const WindowParts& parts, Block& block) {
  const syntax::Call& call = *expression.as<syntax::Call>();
  if (const auto function = find_aggregate(expression)) return bind_framed(*function, expression, parts.frame, block);
  if (is_window_name(call.name) && call.has_filter) reject(expression.offset, "{}() takes no FILTER", call.name);
  const std::size_t arguments = expression.operands.size();
  if (const auto ranking = find_ranking(call.name); ranking && arguments == 0) return {*ranking};
  if (is_shift_name(call.name) && arguments >= 1 && arguments <= 3) return bind_shift(expression, block);
  refuse_call(expression);
}

WindowForm form_of(const logical::Window& keys, const WindowParts& parts, const WindowCall& call,
                   std::string_view name) {
  WindowForm form{keys.partition, keys.order, {parts.partition_by.size(), parts.order_by.size()}};
  constexpr auto holds_subquery = &syntax::Expression::holds<syntax::Subquery>;
  form.has_subquery = std::ranges::any_of(parts.partition_by, holds_subquery) ||
                      std::ranges::any_of(parts.order_by, holds_subquery, &syntax::OrderTerm::expression);
  // SQLite gives each function but the aggregates a frame of its own.
  if (const auto* framed = std::get_if<FramedAggregate>(&call)) {
    form.frame = framed->frame;
    form.counts_groups = parts.frame != nullptr && parts.frame->unit == syntax::Frame::Unit::groups;
  } else if (same_name(name, "lead")) {
    form.frame = {.last = std::nullopt, .includes_peers = false};
  } else if (same_name(name, "lag") || same_name(name, "row_number")) {
    form.frame.includes_peers = false;
  }
  return form;
}

}  // namespace

bool is_window_name(std::string_view name) { return find_ranking(name) || is_shift_name(name); }

Operand bind_window_call(const syntax::Expression& expression, Block& block) {
  const syntax::Call& call = *expression.as<syntax::Call>();
  if (!block.clause.allows_windows) {
    reject(expression.offset, "the window function {}() cannot be used in {}", call.name, block.clause.name);
  }
  if (call.distinct) reject(expression.offset, "a window function cannot have DISTINCT");
  const DepthGuard guard = block.context().descend(expression.offset, subquery_depth);
  const InClause clause(
      block, {"a window", &block.windowing.inputs(), block.clause.allows_aggregates, false, block.clause.sees_aliases});
  const WindowParts parts = resolve_window(*call.over, block.windows, block.context());
  TypedCall typed = bind_window_function(expression, parts, block);
  logical::Window keys = bind_window_keys(parts, block);
  if (!block.windowing.shares_first_pass(form_of(keys, parts, typed.call, call.name)))
    typed.traits.pass_beneath_window();
  return {block.windowing.add_call(std::move(keys), typed.call, typed.type, expression.offset), typed.traits};
}

}  // namespace reweave::engine::binder
