#pragma once

#include <cstddef>
#include <format>
#include <string_view>

// The ways in which a query is turned away. Each throws an `Error` that points at byte `offset` of the SQL.

namespace reweave::engine {

[[noreturn]] void reject_formatted(std::size_t offset, std::string_view cause, std::format_args details);

/// For SQL that SQLite refuses too.
template <typename... Details>
[[noreturn]] void reject(std::size_t offset, std::format_string<const Details&...> cause, const Details&... details) {
  reject_formatted(offset, cause.get(), std::make_format_args(details...));
}

/// For valid SQL that this engine does not run.
[[noreturn]] void refuse(std::size_t offset, std::string_view feature);

/// For a query that has more than `limit` of `what`.
[[noreturn]] void refuse_size(std::size_t offset, std::size_t limit, std::string_view what);

}  // namespace reweave::engine
