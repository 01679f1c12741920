#include "props/trace/redaction.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "engine/storage/table.h"
#include "props/oracle/oracle.h"
#include "props/sqlite/connection.h"
#include "props/sqlite/needs.h"
#include "props/trace/rows.h"

namespace reweave::props {
namespace {

std::optional<std::size_t> position_of(const Table& table, std::string_view column) {
  const auto found =
      std::ranges::find(table.columns, lower_case(column), [](const Column& each) { return lower_case(each.name); });
  return found == table.columns.end() ? std::nullopt : std::optional<std::size_t>(found - table.columns.begin());
}

/// Numbers from 1 that order and tie as `values` do. NULL stays NULL.
Row ranks_of(const Row& values, const std::string& collation, TextEncoding encoding) {
  Table table{.name = "t", .columns = {{.name = "v", .collation = collation}}};
  for (const Value& value : values) table.rows.push_back({value});
  const Connection sqlite(Database{.tables = {std::move(table)}, .encoding = encoding});
  const std::vector<Row> ranks =
      sqlite.query("SELECT iif(v IS NULL, NULL, dense_rank() OVER (ORDER BY v NULLS LAST)) FROM t ORDER BY rowid");
  return {std::from_range, ranks | std::views::join};
}

/// What is kept of one table.
class TableRedaction {
 public:
  TableRedaction(Table& table, TableNeeds needs) : table_(&table), needs_(std::move(needs)) {}

  const Table& table() const { return *table_; }
  bool is_needed() const { return needs_.exists; }

  void add_scan(const engine::Scan& scan) {
    needs_.exists = needs_.rows = true;
    const engine::TableSchema& schema = scan.table->schema();
    for (const engine::ColumnIndex column : scan.reads) read(column);
    for (const engine::SortKey& key :
         schema.keys_of(scan.index) | std::views::take(scan.seek ? scan.seek->keys_searched() : 0)) {
      read(key.column);
    }
    for (const Index& index : table_->indexes) {
      if (scan.index && index.name == schema.indexes[*scan.index].name) keep_order_of(index);
    }
    if (const auto& partitioning = scan.table->partitioning(); partitioning && scan.partition) {
      if (partitioning->column >= table_->columns.size()) return read(partitioning->column);
      order_by(partitioning->column, "");
      partition_column_ = partitioning->column;
      boundaries_.clear();
      for (const engine::Value& boundary : partitioning->boundaries) boundaries_.push_back(to_value(boundary.datum()));
    }
  }

  /// A name that no column has is the rowid's.
  void add_partition_setting(std::string_view column) {
    const std::optional<std::size_t> position = position_of(*table_, column);
    position ? needs_.require(*position, Need::name) : read(table_->columns.size());
  }

  void keep_order_of(const Index& index) {
    kept_indexes_.insert(index.name);
    for (const IndexKey& key : index.keys) order_by(position_of(*table_, key.column).value(), key.collation);
  }

  void require_every_name() {
    for (std::size_t column = 0; column < table_->columns.size(); ++column) needs_.require(column, Need::name);
  }

  /// Returns the boundaries of the table's partitions, if they have become ranks. `made_up` counts the columns that
  /// have been named here, since NATURAL JOIN would match two of one name.
  std::optional<Row> apply(TextEncoding encoding, std::size_t& made_up) {
    settle_storage();
    drop_indexes();
    if (!needs_.rows) table_->rows.clear();
    if (!needs_.rows || !needs_.rowids) table_->rowids.clear();
    if (ordering_.empty() && std::ranges::count(needs_.columns, Need::none) == std::ssize(needs_.columns)) {
      // A table must have a column.
      rename(0, "unused", made_up);
      needs_.columns[0] = Need::name;
    }
    const bool ranks_boundaries = partition_column_ && is_ranked(*partition_column_);
    for (std::size_t column = table_->columns.size(); column-- > 0;) {
      if (is_ranked(column)) {
        put_ranks(column, encoding);
        if (needs_.columns[column] == Need::none) rename(column, "order", made_up);
      } else if (needs_.columns[column] == Need::name) {
        table_->columns[column] = {table_->columns[column].name};
        for (Row& row : table_->rows) row[column] = Null{};
      } else if (needs_.columns[column] == Need::none) {
        table_->columns.erase(table_->columns.begin() + static_cast<std::ptrdiff_t>(column));
        for (Row& row : table_->rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
      }
    }
    return ranks_boundaries ? std::optional(boundaries_) : std::nullopt;
  }

 private:
  /// The engine puts a hidden rowid after the last column.
  void read(std::size_t column) {
    if (column < table_->columns.size()) return needs_.require(column, Need::values);
    needs_.rowids = true;
  }

  /// No one set of ranks can serve two collations.
  void order_by(std::size_t column, const std::string& key_collation) {
    const std::string& given = key_collation.empty() ? table_->columns[column].collation : key_collation;
    const std::string collation = given.empty() ? "binary" : lower_case(given);
    if (ordering_.emplace(column, collation).first->second != collation) read(column);
  }

  bool is_read(std::size_t column) const { return needs_.columns[column] == Need::values; }
  bool is_ranked(std::size_t column) const { return ordering_.contains(column) && !is_read(column); }
  bool keeps_order(const IndexKey& key) const {
    const std::size_t column = position_of(*table_, key.column).value();
    return is_read(column) || is_ranked(column);
  }

  /// The rows lie in storage order, so a key that nothing reads can give way to rowids that count them.
  void settle_storage() {
    for (std::size_t column = 0; column < table_->columns.size(); ++column) {
      if (needs_.rowids && table_->columns[column].integer_primary_key) read(column);
    }
    const auto primary = std::ranges::find(table_->indexes, Index::Kind::primary_key, &Index::kind);
    if (!table_->without_rowid || primary == table_->indexes.end()) return;
    const auto is_kept = [&](const IndexKey& key) { return keeps_order(key); };
    table_->without_rowid = needs_.rowids || std::ranges::any_of(primary->keys, is_kept);
    if (table_->without_rowid) keep_order_of(*primary);
  }

  void drop_indexes() {
    std::vector<Index> kept;
    bool has_lost_constraint = false;
    for (Index& index : table_->indexes) {
      const bool is_constraint = index.kind == Index::Kind::unique_constraint || index.kind == Index::Kind::primary_key;
      const auto has_values = [&](const IndexKey& key) { return is_read(position_of(*table_, key.column).value()); };
      if (!kept_indexes_.contains(index.name) && !std::ranges::all_of(index.keys, has_values)) {
        has_lost_constraint |= is_constraint;
        continue;
      }
      // SQLite would now give a constraint's index another number than the one in the plan.
      const bool is_storage = table_->without_rowid && index.kind == Index::Kind::primary_key;
      if (is_constraint && has_lost_constraint && !is_storage) index.kind = Index::Kind::unique;
      kept.push_back(std::move(index));
    }
    table_->indexes = std::move(kept);
  }

  void put_ranks(std::size_t column, TextEncoding encoding) {
    const bool is_partitioned = column == partition_column_;
    Row values(std::from_range, table_->rows | std::views::transform([&](const Row& row) { return row[column]; }));
    if (is_partitioned) values.append_range(boundaries_);
    const Row ranks = ranks_of(values, ordering_.at(column), encoding);
    for (auto [row, rank] : std::views::zip(table_->rows, ranks)) row[column] = rank;
    if (is_partitioned) boundaries_.assign_range(ranks | std::views::drop(table_->rows.size()));
    // A primary key of type INTEGER would become the rowid.
    Column& definition = table_->columns[column];
    definition = {.name = definition.name, .type = "INT", .not_null = definition.not_null};
  }

  void rename(std::size_t column, std::string_view purpose, std::size_t& made_up) {
    std::string name;
    while (name.empty() || position_of(*table_, name)) name = std::format("({} {})", purpose, ++made_up);
    for (Index& index : table_->indexes) {
      for (IndexKey& key : index.keys) {
        if (key.column == table_->columns[column].name) key.column = name;
      }
    }
    table_->columns[column].name = std::move(name);
  }

  Table* table_;
  TableNeeds needs_;
  /// The collation in which each of these columns orders or partitions the rows.
  std::map<std::size_t, std::string> ordering_;
  std::set<std::string> kept_indexes_;
  std::optional<std::size_t> partition_column_;
  Row boundaries_;
};

/// The parts of `partition=table.column:boundaries`.
struct PartitionSetting {
  std::string table;
  std::string column;

  static std::optional<PartitionSetting> of(std::string_view assignment) {
    constexpr std::string_view prefix = "partition=";
    if (!assignment.starts_with(prefix)) return std::nullopt;
    const std::string_view key = assignment.substr(prefix.size(), assignment.find(':') - prefix.size());
    const std::size_t dot = key.rfind('.');
    if (dot == std::string_view::npos) return std::nullopt;
    return PartitionSetting{std::string(key.substr(0, dot)), std::string(key.substr(dot + 1))};
  }
};

class Redaction {
 public:
  Redaction(Database& database, std::string_view sql, const engine::Plan* plan) : database_(database) {
    const std::vector<TableNeeds> needs = needs_of_query(database, without_hints(sql));
    for (auto [table, of_table] : std::views::zip(database.tables, needs)) {
      TableRedaction& redaction = tables_.emplace_back(table, of_table);
      for (const Index& index : table.indexes) {
        if (of_table.exists && names_index(database, sql, index)) redaction.keep_order_of(index);
      }
    }
    if (plan == nullptr) return;
    engine::for_each_node(plan->root, [&](const engine::PlanNode& node) {
      const auto* scan = std::get_if<engine::Scan>(&node.operation);
      if (TableRedaction* table = scan != nullptr ? find(scan->table->schema().label()) : nullptr)
        table->add_scan(*scan);
    });
  }

  void require_every_name() { std::ranges::for_each(tables_, &TableRedaction::require_every_name); }

  void apply(std::vector<std::string>& settings) {
    std::map<const TableRedaction*, std::size_t> setting_of;
    std::vector<std::string> kept_settings;
    for (const std::string& assignment : settings) {
      if (const auto partition = PartitionSetting::of(assignment)) {
        TableRedaction* table = find(partition->table);
        if (table == nullptr || !table->is_needed()) continue;
        table->add_partition_setting(partition->column);
        setting_of[table] = kept_settings.size();
      }
      kept_settings.push_back(assignment);
    }
    std::vector<Table> kept_tables;
    std::size_t made_up = 0;
    for (auto [table, redaction] : std::views::zip(database_.tables, tables_)) {
      if (!redaction.is_needed()) continue;
      if (const std::optional<Row> boundaries = redaction.apply(database_.encoding, made_up)) {
        std::string& assignment = kept_settings[setting_of.at(&redaction)];
        assignment.erase(assignment.find(':'));
        for (const auto [i, rank] : std::views::enumerate(*boundaries))
          assignment += (i == 0 ? ":" : ",") + to_sql(rank);
      }
      kept_tables.push_back(std::move(table));
    }
    database_.tables = std::move(kept_tables);
    settings = std::move(kept_settings);
  }

 private:
  /// By `t`, `main.t` or `temp.t`, as the engine's catalog does.
  TableRedaction* find(std::string_view written) {
    for (const std::string_view prefix : {"", "main.", "temp."}) {
      for (const bool temporary : {true, false}) {
        if (prefix == (temporary ? "main." : "temp.")) continue;
        const auto found = std::ranges::find_if(tables_, [&](const TableRedaction& each) {
          return each.table().temporary == temporary &&
                 std::string(prefix) + lower_case(each.table().name) == lower_case(written);
        });
        if (found != tables_.end()) return &*found;
      }
    }
    return nullptr;
  }

  Database& database_;
  std::vector<TableRedaction> tables_;
};

bool compiles(const Database& database, std::string_view sql) try {
  Connection::from_script(schema_script(database)).prepare(without_hints(sql));
  return true;
} catch (const SqliteError&) {
  return false;
}

}  // namespace

void redact(Database& database, std::vector<std::string>& settings, std::string_view sql, const engine::Plan* plan) {
  Database least = database;
  std::vector<std::string> least_settings = settings;
  Redaction(least, sql, plan).apply(least_settings);
  if (sql.empty() || compiles(least, sql)) {
    database = std::move(least);
    settings = std::move(least_settings);
    return;
  }
  // SQLite tells nothing of a USING clause in a subquery that it never runs, but still looks for its columns.
  Redaction with_names(database, sql, plan);
  with_names.require_every_name();
  with_names.apply(settings);
}

}  // namespace reweave::props
