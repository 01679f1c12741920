#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "props/sqlite/connection.h"
#include "props/text/outline.h"

// The oracle learns about a query by running variations of it. These are the parts that the variations share.

namespace reweave::props {

/// What the text of a SELECT does not tell, and SQLite does.
struct Bindings {
  std::size_t width = 1;           ///< Its columns, with stars expanded.
  std::vector<std::string> names;  ///< Their names, if known.
  std::set<std::string> aliases;   ///< The names that stand for an item of the select list rather than a column.
};

/// Prepares `write(bindings)`, correcting `bindings` for as long as SQLite's objections say how.
Statement prepare_variation(const Connection& connection, Bindings& bindings,
                            const std::function<std::string(const Bindings&)>& write);

/// `expression`, fit for the select list of `core`: aliases are replaced by what they stand for.
std::string expand_aliases(Tokens expression, const Core& core, const Bindings& bindings);

/// `core` without its DISTINCT, and with one more item. Unless the item is a window call, which comes after HAVING, it
/// sees every group.
std::string with_item(const Core& core, const std::string& item);

/// `WITH reweave_rows(c0, c1, ...) AS (select) `.
std::string name_columns(const std::string& select, std::size_t width);

/// `pattern` for each column's number.
std::string column_list(std::size_t width, std::string_view pattern = "c{0}", std::string_view separator = ", ");

/// For `column_list`: a value that is equal for all that some collation takes for one.
inline constexpr std::string_view any_spelling_pattern = "iif(typeof(c{0}) = 'text', lower(rtrim(c{0})), c{0})";

/// The arms of `select` under one set operator. No arm lends the others its affinity, so 1 and 1.0 stay apart.
std::string plain_arms(const Select& select, std::string_view set_operator, std::size_t width);

struct SortKey {
  std::size_t column = 0;  ///< At or past the select's own width for a key that had to be added.
  std::string collation;   ///< Empty unless the term overrides that of the column.

  std::string collate_clause() const { return collation.empty() ? "" : " COLLATE " + collation; }
};

/// A SELECT without WITH, ORDER BY and LIMIT, whose columns include every key of that ORDER BY.
struct KeyedSelect {
  std::string sql;
  std::size_t width = 0;
  std::vector<SortKey> keys;
};

/// Nothing if a term of a compound's ORDER BY cannot be matched with its column.
std::optional<KeyedSelect> with_sort_keys(const Select& select, const Bindings& bindings);

/// `select` with more tables in its WITH clause. Each is `name AS (...)`.
std::string with_tables(const Select& select, std::vector<std::string> tables);

/// `sql` with the stars of its grouped arms spelled out as columns, where SQLite can tell their names.
std::string list_grouped_stars(const Connection& connection, const std::string& sql);

/// `sql` with the views that it reads spelled out as common table expressions.
std::string inline_views(const Connection& connection, std::string_view sql);

}  // namespace reweave::props
