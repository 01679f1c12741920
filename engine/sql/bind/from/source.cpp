#include "engine/sql/bind/from/source.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/sql/bind/clauses/select.h"
#include "engine/sql/bind/from/from.h"
#include "engine/sql/syntax/parse.h"

namespace reweave::engine::binder {
namespace {

std::vector<ColumnIndex> columns_to_load(const TableSchema& schema, ColumnsNeeded needed, const Context& context) {
  const bool needs_rowid = std::any_of(std::begin(rowid_names), std::end(rowid_names),
                                       [&](std::string_view name) { return context.mentions(name); });
  std::vector<ColumnIndex> positions;
  for (ColumnIndex position = 0; position < schema.columns.size(); ++position) {
    const ColumnSchema& column = schema.columns[position];
    const bool is_wanted = !column.hidden && (needed == ColumnsNeeded::all || context.mentions(column.name));
    if (is_wanted || (needs_rowid && position == schema.rowid)) positions.push_back(position);
  }
  return positions;
}

BoundSource bind_stored(const std::shared_ptr<const Table>& table, std::string_view name, ColumnsNeeded needed,
                        Context& context) {
  const TableSchema& schema = table->schema();
  const std::vector<ColumnIndex> positions = columns_to_load(schema, needed, context);
  table->load(positions);
  logical::TableRows rows{table};
  Source source;
  for (const ColumnIndex position : positions) {
    const ColumnSchema& column = schema.columns[position];
    const ColumnId id = context.new_column(table->type(position), std::format("{}.{}", name, column.name));
    rows.columns.push_back({id, position});
    SourceColumn bound{column.name, {context.read(id), {column.affinity, true, column.collation}}};
    if (position == schema.rowid) {
      bound.operand.traits.collation.reset();
      source.rowid = bound;
    }
    if (!column.hidden) source.columns.push_back(std::move(bound));
  }
  return {{std::move(rows)}, std::move(source)};
}

/// SQLite tells repeated names apart as `a`, `a:1`, `a:2`, and lets no column be called TRUE or FALSE.
void make_names_unique(std::vector<Output>& columns) {
  std::set<std::string> taken;
  std::map<std::string, int> repeats;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::string& name = columns[i].name;
    if (same_name(name, "true") || same_name(name, "false")) name = "column" + std::to_string(i + 1);
    const std::size_t last_letter = name.find_last_not_of("0123456789");
    const bool is_numbered = last_letter != std::string::npos && name[last_letter] == ':';
    const std::string stem = is_numbered ? name.substr(0, last_letter) : name;
    while (!taken.insert(collation_key(name, Collation::nocase)).second) {
      name = std::format("{}:{}", stem, ++repeats[collation_key(stem, Collation::nocase)]);
    }
  }
}

BoundSource as_source(Relation relation, Context& context) {
  read_as_table(relation, context);
  make_names_unique(relation.columns);
  Source source;
  for (Output& column : relation.columns) source.columns.push_back({std::move(column.name), std::move(column.operand)});
  return {std::move(relation.node), std::move(source)};
}

void rename_columns(Relation& relation, std::span<const std::string> names, const syntax::Name& table) {
  if (names.empty()) return;
  if (names.size() != relation.columns.size()) {
    reject(table.offset, "{} has {} values for {} columns", table.text, relation.columns.size(), names.size());
  }
  for (auto [column, name] : std::views::zip(relation.columns, names)) column.name = name;
}

bool is_being_expanded(const void* definition, const Expansion* expansion) {
  return expansion != nullptr &&
         (expansion->definition == definition || is_being_expanded(definition, expansion->outer));
}

bool sees_main_only(const Surroundings& around) {
  return around.expansion != nullptr && around.expansion->sees_main_only;
}

/// As in SQLite, the body sees the WITH clause that defines it, and the queries around the place that uses it.
Relation expand_common_table(const syntax::CommonTable& table, const WithClause& with, const syntax::Name& use,
                             const Surroundings& around) {
  if (is_being_expanded(&table, around.expansion)) refuse(use.offset, "a recursive WITH table");
  const Expansion expansion{&table, around.expansion, sees_main_only(around)};
  Relation relation = bind_select(*table.select, {around.context, around.outer, &with, &expansion});
  const std::vector names(std::from_range, table.columns | std::views::transform(&syntax::Name::text));
  rename_columns(relation, names, table.name);
  return relation;
}

Relation expand_view(const ViewSchema& view, SchemaName schema, const syntax::Name& use, const Surroundings& around) {
  if (is_being_expanded(&view, around.expansion)) reject(use.offset, "view {} is defined by itself", view.name);
  const Expansion expansion{&view, around.expansion, schema == SchemaName::main};
  try {
    const syntax::Query body = syntax::parse_query(view.sql);
    around.context->note_names(body.names);
    Relation relation = bind_select(*body.select, {.context = around.context, .expansion = &expansion});
    rename_columns(relation, view.columns, use);
    return relation;
  } catch (const Error& error) {
    // An offset within the view's text would mean nothing in the query's.
    throw Error(error.kind(), std::format("in view {}: {}", view.name, error.what()), use.offset);
  }
}

std::optional<Relation> expand_with_table(const syntax::TableName& written, const Surroundings& around) {
  if (written.schema) return std::nullopt;
  for (const WithClause* with = around.with; with != nullptr; with = with->outer) {
    for (const syntax::CommonTable& table : with->tables) {
      if (same_name(table.name.text, written.name.text)) return expand_common_table(table, *with, written.name, around);
    }
  }
  return std::nullopt;
}

BoundSource bind_named(const syntax::TableName& written, std::string_view alias, ColumnsNeeded needed,
                       const Surroundings& around) {
  Context& context = *around.context;
  const syntax::Name& name = written.name;
  if (auto relation = expand_with_table(written, around)) return as_source(std::move(*relation), context);
  const auto bound_in = [](SchemaName schema, BoundSource bound) {
    bound.source.schema = schema;
    return bound;
  };
  try {
    Catalog& catalog = context.catalog();
    const SchemaName schema =
        written.schema.value_or(sees_main_only(around) ? SchemaName::main : catalog.schema_of(name.text));
    if (const auto table = catalog.find_table(name.text, schema)) {
      return bound_in(schema, bind_stored(table, alias, needed, context));
    }
    if (const auto view = catalog.find_view(name.text, schema)) {
      return bound_in(schema, as_source(expand_view(*view, schema, name, around), context));
    }
  } catch (const Error& error) {
    throw Error(error.kind(), error.what(), name.offset);
  }
  if (written.schema) reject(name.offset, "no such table: {}.{}", name_of(*written.schema), name.text);
  reject(name.offset, "no such table: {}", name.text);
}

BoundSource bind_nested_join(std::span<const syntax::FromItem> items, ColumnsNeeded needed,
                             const Surroundings& around) {
  const DepthGuard guard = around.context->descend(items.front().offset, subquery_depth);
  Block block(around);
  logical::Node rows = bind_from(items, needed, block);
  return {std::move(rows), block.scope.nested()};
}

}  // namespace

BoundSource bind_source(const syntax::FromItem& item, ColumnsNeeded needed, const Surroundings& around) {
  around.context->count_source(item.offset);
  const auto* table = std::get_if<syntax::TableName>(&item.source);
  const std::string name = item.alias ? item.alias->text : table != nullptr ? table->name.text : "";
  BoundSource bound;
  if (table != nullptr) {
    bound = bind_named(*table, name, needed, around);
  } else if (const auto* select = std::get_if<std::shared_ptr<const syntax::Select>>(&item.source)) {
    bound = as_source(bind_select(**select, around), *around.context);
  } else {
    bound = bind_nested_join(std::get<std::vector<syntax::FromItem>>(item.source), needed, around);
  }
  around.context->count_terms(bound.source.columns.size(), item.offset);
  bound.source.name = name;
  return bound;
}

}  // namespace reweave::engine::binder
