#include "engine/sql/bind/scope.h"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/data/collation.h"
#include "engine/sql/version_rules.h"

namespace reweave::engine::binder {
namespace {

using syntax::JoinType;

bool keeps_right_rows(const Source& source) { return source.join == JoinType::right || source.join == JoinType::full; }

bool is_in_table(const Source& source, const SourceColumn& column, const std::optional<std::string>& table,
                 std::optional<SchemaName> schema = {}) {
  if (!table) return !column.needs_table;
  const auto is_meant = [&](std::string_view name, std::optional<SchemaName> home) {
    return same_name(*table, name) && (!schema || schema == home);
  };
  return is_meant(column.inner_table, column.inner_schema) ||
         (is_meant(source.name, source.schema) && !column.needs_table);
}

bool is_rowid_name(std::string_view name) {
  return std::any_of(std::begin(rowid_names), std::end(rowid_names), [&](auto each) { return same_name(each, name); });
}

Operand first_not_null(const Operand& left, const Operand& right) {
  return {Expr::call(Function::coalesce, {left.value, right.value})};
}

}  // namespace

std::string full_name(const syntax::ColumnName& name) {
  const std::string in_table = name.table ? *name.table + "." + name.column : name.column;
  return name.schema ? std::format("{}.{}", name_of(*name.schema), in_table) : in_table;
}

bool Source::shares(std::string_view column) const {
  return std::any_of(shared.begin(), shared.end(), [&](const std::string& each) { return same_name(each, column); });
}

const SourceColumn* Source::find(std::string_view column) const {
  const auto found = std::find_if(columns.begin(), columns.end(), [&](const SourceColumn& each) {
    return !each.needs_table && same_name(each.name, column);
  });
  return found == columns.end() ? nullptr : &*found;
}

void Scope::add(Source source) {
  const auto claim = [&](const Expr& leaf) { source_by_id_.emplace(leaf.column_index(), sources_.size()); };
  for (const SourceColumn& column : source.columns) for_each_leaf(column.operand.value, claim);
  if (source.rowid) claim(source.rowid->operand.value);
  sources_.push_back(std::move(source));
}

void Scope::rewrite_columns(const std::function<void(Expr&)>& rewrite) {
  source_by_id_.clear();
  for (Source& source : std::exchange(sources_, {})) {
    for (SourceColumn& column : source.columns) rewrite(column.operand.value);
    if (source.rowid) rewrite(source.rowid->operand.value);
    add(std::move(source));
  }
}

std::optional<std::size_t> Scope::source_of(ColumnId id) const {
  const auto found = source_by_id_.find(id);
  return found == source_by_id_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<SourceColumn> Scope::find(const syntax::ColumnName& name, std::size_t offset) const {
  std::optional<SourceColumn> match;
  for (const Source& source : sources_) {
    for (const SourceColumn& column : source.columns) {
      if (!same_name(column.name, name.column) || !is_in_table(source, column, name.table, name.schema)) continue;
      if (match && !source.shares(name.column)) reject(offset, "ambiguous column name: {}", full_name(name));
      // A column that USING merges stands for the side whose rows are all kept.
      if (!match || source.join == JoinType::right) {
        match = column;
      } else if (source.join == JoinType::full) {
        match->operand = first_not_null(match->operand, column.operand);
      }
    }
  }
  return match ? match : find_rowid(name);
}

std::optional<SourceColumn> Scope::find_rowid(const syntax::ColumnName& name) const {
  if (!is_rowid_name(name.column)) return std::nullopt;
  std::optional<SourceColumn> match;
  for (const Source& source : sources_) {
    if (!source.rowid || !is_in_table(source, *source.rowid, name.table, name.schema)) continue;
    if (match) return std::nullopt;
    match = source.rowid;
  }
  return match;
}

std::vector<SourceColumn> Scope::expand(const syntax::Star& star) const {
  if (sources_.empty()) reject(star.offset, "* needs a FROM clause");
  std::vector<SourceColumn> columns;
  for (std::size_t position = 0; position < sources_.size(); ++position) {
    const Source& source = sources_[position];
    for (const SourceColumn& column : source.columns) {
      if (!is_in_table(source, column, star.table) || (!star.table && source.shares(column.name))) continue;
      columns.push_back(column);
      if (is_merged_later(position, column.name) && !(star.table && linked_version_rules().table_star_is_unmerged)) {
        columns.back().operand = find({.column = column.name}, star.offset)->operand;
      }
    }
  }
  const auto is_named = [&](const Source& source) { return same_name(source.name, *star.table); };
  if (star.table && columns.empty() && std::none_of(sources_.begin(), sources_.end(), is_named)) {
    reject(star.offset, "no such table: {}", *star.table);
  }
  return columns;
}

/// Whether a later RIGHT or FULL join may supply the value that `*` shows for this column.
bool Scope::is_merged_later(std::size_t position, std::string_view column) const {
  const auto later = sources().subspan(position + 1);
  return std::any_of(later.begin(), later.end(), keeps_right_rows) &&
         std::any_of(later.begin(), later.end(), [&](const Source& source) { return source.shares(column); });
}

std::optional<Operand> Scope::left_of_using(std::size_t position, std::string_view column) const {
  std::optional<Operand> left;
  for (const Source& source : sources().first(position)) {
    const SourceColumn* found = source.find(column);
    if (found == nullptr) continue;
    left = left ? first_not_null(*left, found->operand) : found->operand;
    if (!has_right_join()) break;
  }
  return left;
}

Source Scope::nested() const {
  Source whole;
  for (std::size_t position = 0; position < sources_.size(); ++position) {
    const Source& source = sources_[position];
    if (position + 1 < sources_.size()) {
      for (const std::string& name : sources_[position + 1].shared) {
        if (whole.find(name) == nullptr) whole.columns.push_back({name, find({.column = name}, 0)->operand});
      }
    }
    for (SourceColumn column : source.columns) {
      if (column.inner_table.empty()) {
        column.inner_table = source.name;
        column.inner_schema = source.schema;
      }
      column.needs_table |=
          std::any_of(sources_.begin(), sources_.end(), [&](const Source& any) { return any.shares(column.name); });
      whole.columns.push_back(std::move(column));
    }
  }
  return whole;
}

bool Scope::has_right_join() const { return std::any_of(sources_.begin(), sources_.end(), keeps_right_rows); }

}  // namespace reweave::engine::binder
