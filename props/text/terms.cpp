#include "props/text/terms.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace reweave::props {
namespace {

std::size_t column_length(Tokens tokens) {
  if (tokens.empty() || !tokens[0].is_name()) return 0;
  std::size_t length = 1;
  while (length + 1 < tokens.size() && tokens[length].is(".")) length += 2;
  return length;
}

void read_window(Tokens over, std::span<const Tokens> named_windows, Window& window) {
  const Tokens definition = over[0].is("(") ? inside(over, 0) : over;
  const std::size_t frame = find_keyword(definition, {"rows", "range", "groups"});
  const std::size_t order = std::min(frame, find_keyword(definition, {"order"}));
  const std::size_t partition = std::min(order, find_keyword(definition, {"partition"}));
  for (std::size_t i = 0; i < named_windows.size() && partition > 0; ++i) {
    if (named_windows[i][0].key != definition[0].key) continue;
    read_window(named_windows[i].subspan(2), named_windows.first(i), window);
  }
  for (const auto& [begin, end] : {std::pair(partition, order), std::pair(order, frame)}) {
    if (begin + 2 >= end) continue;
    for (const OrderTerm& term : order_terms(definition.first(end).subspan(begin + 2))) {
      window.keys.push_back(term.expression);
    }
  }
  if (frame < definition.size() && definition[frame].is("rows")) window.counts_rows = true;
}

/// The length of the input that `tokens` begin with, or 0.
std::size_t input_length(Tokens tokens, const std::vector<Tokens>& group_terms) {
  for (const Tokens term : group_terms) {
    const bool continues = term.size() < tokens.size() && tokens[term.size()].is_any({".", "(", "filter", "over"});
    if (term.size() <= tokens.size() && !continues && same_tokens(term, tokens.first(term.size()))) return term.size();
  }
  if (opens_subquery(tokens, 0)) return tokens[0].extent;
  if (tokens[0].is("exists") && tokens.size() > 1) return 1 + tokens[1].extent;
  if (const auto call = call_at(tokens, 0)) return call->is_aggregate() ? call->whole.size() : 0;
  return column_length(tokens);
}

}  // namespace

bool Call::calls_any(std::initializer_list<std::string_view> names) const {
  return std::ranges::contains(names, name().key);
}

bool Call::is_aggregate() const {
  if (is_window()) return false;
  return calls_any({"count", "sum", "total", "avg", "group_concat"}) ||
         (calls_any({"min", "max"}) && arguments.size() == 1);
}

std::optional<Call> call_at(Tokens tokens, std::size_t position) {
  std::size_t end = position + 1;
  if (end >= tokens.size() || !tokens[end].is("(") || !tokens[position].is_name()) return std::nullopt;
  if (position > 0 && tokens[position - 1].is(")") && tokens[position].is("filter")) return std::nullopt;
  Call call;
  const Tokens arguments = inside(tokens, end);
  call.distinct = !arguments.empty() && arguments[0].is("distinct");
  call.arguments = split(arguments.subspan(!arguments.empty() && arguments[0].is_any({"distinct", "all"}) ? 1 : 0));
  end += tokens[end].extent;
  if (end + 1 < tokens.size() && tokens[end].is("filter") && tokens[end + 1].extent > 3) {
    call.filter = inside(tokens, end + 1).subspan(1);
    end += 1 + tokens[end + 1].extent;
  }
  if (end + 1 < tokens.size() && tokens[end].is("over")) {
    call.over = tokens.subspan(end + 1, tokens[end + 1].extent);
    end += 1 + call.over.size();
  }
  call.whole = tokens.subspan(position, end - position);
  return call;
}

std::vector<Call> calls_in(Tokens expression) {
  std::vector<Call> calls;
  for (std::size_t i = 0; i < expression.size(); i += opens_subquery(expression, i) ? expression[i].extent : 1) {
    if (auto call = call_at(expression, i)) calls.push_back(std::move(*call));
  }
  return calls;
}

Window window_of(const Call& call, const Core& core) {
  Window window;
  read_window(call.over, core.named_windows, window);
  return window;
}

std::vector<Tokens> inputs_of(Tokens expression, const Core& core, const std::vector<Tokens>& group_terms) {
  std::vector<Tokens> inputs;
  const auto descend = [&](Tokens part) {
    for (const Tokens input : inputs_of(part, core, group_terms)) inputs.push_back(input);
  };
  // AS ends the operand of a CAST.
  for (Tokens rest = expression; !rest.empty() && !rest[0].is("as");) {
    std::size_t length = input_length(rest, group_terms);
    if (length > 0) {
      inputs.push_back(rest.first(length));
    } else if (const auto call = call_at(rest, 0)) {
      std::for_each(call->arguments.begin(), call->arguments.end(), descend);
      descend(call->filter);
      const Window window = call->is_window() ? window_of(*call, core) : Window{};
      std::for_each(window.keys.begin(), window.keys.end(), descend);
      length = call->whole.size();
    } else {
      if (rest[0].is("(")) descend(inside(rest, 0));
      length = rest[0].is("collate") ? 2 : rest[0].extent;
    }
    rest = rest.subspan(std::min(length, rest.size()));
  }
  return inputs;
}

bool is_column(Tokens expression) {
  expression = unwrapped(expression);
  return !expression.empty() && column_length(expression) == expression.size();
}

Tokens without_collate(Tokens expression) {
  const std::size_t size = expression.size();
  return size > 2 && expression[size - 2].is("collate") ? unwrapped(expression.first(size - 2)) : expression;
}

std::optional<std::size_t> whole_number(Tokens expression) {
  expression = unwrapped(expression);
  if (expression.size() == 2 && expression[0].is("+")) expression = expression.subspan(1);
  if (expression.size() != 1) return std::nullopt;
  const std::string_view digits = expression[0].text;
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return number;
}

std::optional<std::size_t> aliased_item(Tokens term, const Core& core) {
  if (term.size() != 1 || (term[0].kind != Token::Kind::word && term[0].kind != Token::Kind::quoted_name))
    return std::nullopt;
  for (std::size_t i = 0; i < core.items.size(); ++i) {
    if (!core.items[i].alias.empty() && core.items[i].alias == term[0].key) return i;
  }
  return std::nullopt;
}

Tokens resolved(Tokens term, const Core& core) {
  const Tokens bare = without_collate(unwrapped(term));
  const auto ordinal = whole_number(bare);
  const auto item = ordinal && !core.has_star() ? std::optional(*ordinal - 1) : aliased_item(bare, core);
  return unwrapped(item && *item < core.items.size() ? core.items[*item].expression : term);
}

bool is_grouped(const Select& select, const Core& core) {
  const Tokens arm = select.cores.size() == 1 ? select.body : core.whole;
  return !core.group_by.empty() || std::ranges::any_of(calls_in(arm), &Call::is_aggregate);
}

}  // namespace reweave::props
