// Compares importing every column of a database with merely reading it through SQLite's API, in CPU time, and the
// memory that the tables then take with the size of the file.

#include <sqlite3.h>

#include <cstdio>
#include <ctime>
#include <exception>
#include <filesystem>
#include <numeric>
#include <print>

#include "engine/import/connection.h"
#include "engine/import/sqlite_catalog.h"

namespace reweave::engine {
namespace {

template <typename Work>
double cpu_seconds(Work work) {
  const std::clock_t started = std::clock();
  work();
  return static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
}

/// Fetches each value as a careful program would, and keeps none.
void read_through_api(const SqliteConnection& connection, const std::string& table) {
  SqliteRows rows(connection, "SELECT * FROM " + quote_name(table));
  sqlite3_stmt* statement = rows.handle();
  const int columns = sqlite3_column_count(statement);
  while (rows.next()) {
    for (int column = 0; column < columns; ++column) {
      const int type = sqlite3_column_type(statement, column);
      if (type == SQLITE_INTEGER) {
        sqlite3_column_int64(statement, column);
      } else if (type == SQLITE_FLOAT) {
        sqlite3_column_double(statement, column);
      } else {
        sqlite3_column_text(statement, column);
        sqlite3_column_bytes(statement, column);
      }
    }
  }
}

std::size_t import_whole(Catalog& catalog, const std::string& name) {
  const auto table = catalog.find_table(name);
  if (!table) return 0;
  std::vector<ColumnIndex> columns(table->schema().columns.size() - (table->schema().columns.back().hidden ? 1 : 0));
  std::ranges::iota(columns, 0);
  table->prepare({}, columns);
  return table->footprint();
}

void measure_import(const std::filesystem::path& path) {
  const auto catalog = SqliteCatalog::open(path);
  const SqliteConnection connection(catalog->connection(), path.string());
  double reading = 0;
  double importing = 0;
  std::size_t bytes = 0;
  for (const std::string& name : catalog->names()) {
    reading += cpu_seconds([&] { read_through_api(connection, name); });
    importing += cpu_seconds([&] { bytes += import_whole(*catalog, name); });
  }
  const auto file_bytes = static_cast<double>(std::filesystem::file_size(path));
  std::println("{}\n  import {:.2f} s, SQLite's API {:.2f} s: {:.2f}x\n  tables {:.0f} MB, file {:.0f} MB: {:.2f}x",
               path.string(), importing, reading, importing / reading, bytes / 1e6, file_bytes / 1e6,
               bytes / file_bytes);
  std::fflush(stdout);
}

}  // namespace
}  // namespace reweave::engine

int main(int count, char** arguments) try {
  for (int i = 1; i < count; ++i) reweave::engine::measure_import(arguments[i]);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
