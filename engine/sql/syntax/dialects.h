#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "engine/sql/syntax/lexer.h"

// Habits from T-SQL and other dialects, with SQLite's spelling of each. They are looked for only once a query has
// failed, so they never take a name away from it.

namespace reweave::engine::syntax {

struct ForeignHabit {
  std::size_t offset = 0;
  std::string_view advice;
};

/// A habit that explains why parsing stopped at `tokens[stopped]`.
std::optional<ForeignHabit> find_foreign_habit(std::span<const Token> tokens, std::size_t stopped);

/// What to write in place of a function of another dialect.
std::optional<std::string_view> sqlite_spelling_of(std::string_view function);

}  // namespace reweave::engine::syntax
