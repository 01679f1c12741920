#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "engine/plan/logical/logical.h"
#include "engine/sql/limits.h"
#include "engine/storage/catalog.h"

namespace reweave::engine::binder {

using logical::ColumnId;

/// What all parts of one statement share while it is bound.
class Context {
 public:
  Context(Catalog& catalog, logical::Query& query) : catalog_(catalog), encoding_(catalog.encoding()), query_(query) {}

  Catalog& catalog() const { return catalog_; }
  Encoding encoding() const { return encoding_; }

  /// Without a label, the column is named as SQL Server names a computed one.
  ColumnId new_column(Type type, std::string_view label = {});
  Type type_of(ColumnId id) const { return query_.columns[id].type; }
  Expr read(ColumnId id) const { return Expr::column(id, type_of(id)); }

  /// The names in the statement and its views. A table's other columns need not be loaded.
  void note_names(std::span<const std::string> names);
  bool mentions(std::string_view name) const;

  /// Each refuses the query once it is past its limit.
  DepthGuard descend(std::size_t offset, std::size_t levels = 1) { return {depth_, offset, levels}; }
  void count_terms(std::size_t terms, std::size_t offset);
  void count_source(std::size_t offset);

 private:
  Catalog& catalog_;
  Encoding encoding_;
  logical::Query& query_;
  std::set<std::string> folded_names_;
  std::size_t depth_ = 0;
  std::size_t terms_ = 0;
  std::size_t sources_ = 0;
};

}  // namespace reweave::engine::binder
