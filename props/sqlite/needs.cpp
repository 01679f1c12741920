#include "props/sqlite/needs.h"

#include <sqlite3.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <utility>

#include "props/sqlite/connection.h"
#include "props/text/tokens.h"

namespace reweave::props {
namespace {

/// The tables with no rows, keys or useful indexes, so that SQLite can get a value only from its column.
Connection bare_copy(const Database& database, std::string_view sql) {
  Database bare{.views = database.views};
  std::string indexes;
  for (const Table& table : database.tables) {
    Table& copy = bare.tables.emplace_back(Table{.name = table.name, .temporary = table.temporary});
    for (const Column& column : table.columns) copy.columns.push_back({column.name});
    for (const Index& index : table.indexes) {
      if (!names_index(database, sql, index)) continue;
      indexes += std::format("CREATE INDEX {}.{} ON {} (0 + 0);", table.temporary ? "temp" : "main",
                             quote_name(index.name), quote_name(table.name));
    }
  }
  return Connection::from_script(schema_script(bare) + indexes + "PRAGMA automatic_index = OFF");
}

/// SQLite's authorizer hears of every name that is resolved, even in the unused columns of a view, but not of the
/// columns that USING and NATURAL compare. The compiled program shows what is really read.
class Inquiry {
 public:
  Inquiry(const Database& database, std::vector<TableNeeds>& needs) : database_(database), needs_(needs) {}

  void run(std::string_view sql) {
    const Connection bare = bare_copy(database_, sql);
    const auto hear = [](void* self, int action, const char* table, const char* column, const char* schema,
                         const char*) {
      if (action == SQLITE_READ) static_cast<Inquiry*>(self)->note_name(schema, table, column);
      return SQLITE_OK;
    };
    sqlite3_set_authorizer(bare.handle(), hear, this);
    const std::vector<Row> program = bare.query(std::format("EXPLAIN {}", sql));
    sqlite3_set_authorizer(bare.handle(), nullptr, nullptr);
    note_reads(program, trees_of(bare));
  }

 private:
  /// A B-tree's database, 0 for `main` and 1 for `temp`, and its root page.
  using Root = std::pair<std::int64_t, std::int64_t>;

  struct Tree {
    TableNeeds* needs;
    bool is_index;
  };

  static std::int64_t number_at(const Row& row, std::size_t column) { return std::get<std::int64_t>(row[column]); }

  /// `column` is empty, and `schema` may be null, if only the rows are counted.
  void note_name(const char* schema, std::string_view table_name, std::string_view column) {
    for (auto [table, needs] : std::views::zip(database_.tables, needs_)) {
      if (lower_case(table.name) != lower_case(table_name)) continue;
      if (schema != nullptr && table.temporary != (lower_case(schema) == "temp")) continue;
      needs.exists = true;
      needs.rowids |= column == "ROWID";
      const auto found = std::ranges::find(table.columns, column, &Column::name);
      if (found != table.columns.end())
        needs.require(static_cast<std::size_t>(found - table.columns.begin()), Need::name);
    }
  }

  std::map<Root, Tree> trees_of(const Connection& bare) const {
    std::map<Root, Tree> trees;
    for (auto [table, needs] : std::views::zip(database_.tables, needs_)) {
      const std::string roots =
          std::format("SELECT rootpage, type = 'index' FROM {}.sqlite_master WHERE tbl_name = ? AND rootpage > 0",
                      table.temporary ? "temp" : "main");
      for (const Row& row : bare.query(roots, {table.name})) {
        trees[{table.temporary ? 1 : 0, number_at(row, 0)}] = {&needs, number_at(row, 1) != 0};
      }
    }
    return trees;
  }

  static void note_reads(const std::vector<Row>& program, const std::map<Root, Tree>& trees) {
    enum : std::size_t { opcode = 1, cursor = 2, page_or_column = 3, schema = 4 };
    std::map<std::int64_t, TableNeeds*> table_of_cursor;
    for (const Row& step : program) {
      if (std::get<std::string>(step[opcode]) != "OpenRead") continue;
      const auto tree = trees.find({number_at(step, schema), number_at(step, page_or_column)});
      if (tree == trees.end()) continue;
      tree->second.needs->exists = tree->second.needs->rows = true;
      if (!tree->second.is_index) table_of_cursor[number_at(step, cursor)] = tree->second.needs;
    }
    for (const Row& step : program) {
      const auto table = table_of_cursor.find(number_at(step, cursor));
      if (std::get<std::string>(step[opcode]) != "Column" || table == table_of_cursor.end()) continue;
      table->second->require(static_cast<std::size_t>(number_at(step, page_or_column)), Need::values);
    }
  }

  const Database& database_;
  std::vector<TableNeeds>& needs_;
};

}  // namespace

void TableNeeds::require(std::size_t column, Need need) {
  exists = true;
  columns.at(column) = std::max(columns.at(column), need);
}

std::vector<TableNeeds> needs_of_query(const Database& database, std::string_view sql) {
  std::vector<TableNeeds> all;
  for (const Table& table : database.tables) all.push_back({.columns = std::vector(table.columns.size(), Need::none)});
  if (sql.empty()) return all;
  const std::vector<std::string> names = names_in(sql);
  const auto is_written = [&](std::string_view name) { return std::ranges::contains(names, lower_case(name)); };
  try {
    Inquiry(database, all).run(sql);
  } catch (const SqliteError&) {
    for (TableNeeds& needs : all) {
      needs = {true, true, is_written("rowid") || is_written("oid") || is_written("_rowid_"),
               std::vector(needs.columns.size(), Need::name)};
    }
  }
  // One version of SQLite may skip a clause that another runs.
  for (auto [table, needs] : std::views::zip(database.tables, all)) {
    for (auto [column, need] : std::views::zip(table.columns, needs.columns)) {
      if (need == Need::name && is_written(column.name)) need = Need::values;
    }
    needs.rows |= std::ranges::contains(needs.columns, Need::values);
  }
  return all;
}

std::vector<std::string> names_in(std::string_view sql) {
  std::vector<std::string> names;
  for (const Token& token : tokenize(sql)) {
    // SQLite takes a string for a table's name too.
    const bool is_string = token.text.starts_with('\'');
    names.push_back(is_string ? lower_case(token.text.substr(1, token.text.size() - 2)) : token.key);
  }
  return names;
}

bool names_index(const Database& database, std::string_view sql, const Index& index) {
  const auto names_it = [&](std::string_view text) {
    return std::ranges::contains(names_in(text), lower_case(index.name));
  };
  return names_it(sql) || std::ranges::any_of(database.views, names_it, &View::sql);
}

}  // namespace reweave::props
