#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace reweave::props {

struct Null {
  auto operator<=>(const Null&) const = default;
};

struct Blob {
  std::string bytes;
  auto operator<=>(const Blob&) const = default;
};

/// One of SQLite's five storage classes. `==` is identity, so 1 differs from 1.0 and NULL equals NULL.
using Value = std::variant<Null, std::int64_t, double, std::string, Blob>;
using Row = std::vector<Value>;

enum class Collation { binary, nocase, rtrim };

/// The one value that stands for all those that SQL sorts and groups together with `value`.
Value canonical(const Value& value, Collation collation);

/// The one value that stands for all those that some collation takes for `value`.
Value any_spelling(const Value& value);

/// Equal for identical values.
std::uint64_t hash_of(const Value& value);
std::uint64_t hash_of(const Row& row);

/// A literal, such as `'it''s'` or `2.0`.
std::string to_sql(const Value& value);

/// A parenthesised list of literals.
std::string to_sql(const Row& row);

/// `name` as an identifier, in quotes.
std::string quote_name(std::string_view name);

/// `text` with its ASCII letters in lower case, which is how SQLite compares names.
std::string lower_case(std::string_view text);

}  // namespace reweave::props
