#include "engine/sql/bind/scalar/call.h"

#include <algorithm>
#include <format>

#include "engine/data/collation.h"
#include "engine/sql/bind/scalar/expression.h"
#include "engine/sql/syntax/dialects.h"

namespace reweave::engine::binder {
namespace {

// clang-format off
/// SQLite has these, and this engine does not.
constexpr std::string_view missing_functions[] = {
    "changes", "cume_dist", "first_value", "last_insert_rowid", "last_value", "load_extension", "match",
    "nth_value", "ntile", "percent_rank", "random", "randomblob", "regexp", "soundex", "total_changes", "zeroblob"};
// clang-format on

bool is_missing_function(std::string_view name) {
  const std::string folded = collation_key(name, Collation::nocase);
  return folded.starts_with("json") || folded.starts_with("sqlite_") ||
         std::find(std::begin(missing_functions), std::end(missing_functions), folded) != std::end(missing_functions);
}

/// These only advise SQLite's planner, and return their first argument.
bool is_likelihood(std::string_view name, std::size_t arguments) {
  return arguments == 1 ? same_name(name, "likely") || same_name(name, "unlikely")
                        : arguments == 2 && same_name(name, "likelihood");
}

}  // namespace

std::span<const syntax::Expression> arguments_of(const syntax::Expression& expression) {
  return std::span(expression.operands)
      .first(expression.operands.size() - (expression.as<syntax::Call>()->has_filter ? 1 : 0));
}

void refuse_call(const syntax::Expression& expression) {
  const syntax::Call& call = *expression.as<syntax::Call>();
  const std::size_t offset = expression.offset;
  if (is_window_name(call.name) && !call.over) reject(offset, "{}() needs an OVER clause", call.name);
  if (find_sql_function(call.name, arguments_of(expression).size())) {
    reject(offset, "{}() is no aggregate, and takes neither FILTER nor OVER", call.name);
  }
  if (find_sql_function(call.name) || is_aggregate_name(call.name) || is_window_name(call.name)) {
    reject(offset, "wrong number of arguments to {}()", call.name);
  }
  if (is_missing_function(call.name)) refuse(offset, std::format("the function {}()", call.name));
  if (const auto spelling = syntax::sqlite_spelling_of(call.name)) {
    reject(offset, "no such function: {}; in SQLite, write {}", call.name, *spelling);
  }
  reject(offset, "no such function: {}", call.name);
}

Operand bind_call(const syntax::Expression& expression, Block& block) {
  const syntax::Call& call = *expression.as<syntax::Call>();
  if (call.over) return bind_window_call(expression, block);
  if (const auto aggregate = find_aggregate(expression)) return bind_aggregate_call(*aggregate, expression, block);

  const std::optional<Function> function = find_sql_function(call.name, expression.operands.size());
  if (call.has_filter || (!function && !is_likelihood(call.name, expression.operands.size()))) refuse_call(expression);
  const std::vector<Operand> arguments = bind_scalars(expression.operands, block);
  if (!function) return computed(arguments.front().value, arguments);
  const Collation collation = uses_collation(*function) ? first_collation(arguments) : Collation::binary;
  return computed(Expr::call(*function, values_of(arguments), collation, block.context().encoding()), arguments);
}

}  // namespace reweave::engine::binder
