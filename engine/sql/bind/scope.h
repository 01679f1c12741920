#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sql/bind/context.h"
#include "engine/sql/bind/operand.h"
#include "engine/sql/syntax/tree.h"

namespace reweave::engine::binder {

/// What the rowid is called, unless a column has that name.
inline constexpr std::string_view rowid_names[] = {"rowid", "oid", "_rowid_"};

/// With whatever qualifies it, as in `main.t.a`.
std::string full_name(const syntax::ColumnName& name);

struct SourceColumn {
  std::string name;
  Operand operand;
  /// Within a join in parentheses, the table that it came from.
  std::string inner_table;
  std::optional<SchemaName> inner_schema;
  /// Within a join in parentheses, whether USING has put a merged column in its place.
  bool needs_table = false;
};

/// A table, view, derived table or join in parentheses, in a FROM clause.
struct Source {
  std::string name;
  /// Of a stored table or a view, even under an alias.
  std::optional<SchemaName> schema;
  std::vector<SourceColumn> columns;
  std::optional<SourceColumn> rowid;
  syntax::JoinType join = syntax::JoinType::inner;
  /// The columns of USING or NATURAL.
  std::vector<std::string> shared;

  bool shares(std::string_view column) const;

  /// The first column of that name, or null.
  const SourceColumn* find(std::string_view column) const;
};

/// The columns that one FROM clause brings into view.
class Scope {
 public:
  void add(Source source);
  std::span<const Source> sources() const { return sources_; }

  /// The position of the source that `id` comes from, if it comes from this FROM clause.
  std::optional<std::size_t> source_of(ColumnId id) const;

  const std::map<ColumnId, std::size_t>& source_by_id() const { return source_by_id_; }

  /// Lets `rewrite` change the value of every column.
  void rewrite_columns(const std::function<void(Expr&)>& rewrite);

  /// Throws `bad_sql` if the name is ambiguous.
  std::optional<SourceColumn> find(const syntax::ColumnName& name, std::size_t offset) const;

  std::vector<SourceColumn> expand(const syntax::Star& star) const;

  /// What USING compares `column` of the source at `position` with, if any earlier source has such a column.
  std::optional<Operand> left_of_using(std::size_t position, std::string_view column) const;

  /// This whole FROM clause as one source of another.
  Source nested() const;

  bool has_right_join() const;

 private:
  std::optional<SourceColumn> find_rowid(const syntax::ColumnName& name) const;
  bool is_merged_later(std::size_t position, std::string_view column) const;

  std::vector<Source> sources_;
  std::map<ColumnId, std::size_t> source_by_id_;
};

}  // namespace reweave::engine::binder
