#include "props/demos/workbench.h"

#include "engine/api/compile.h"
#include "props/harness/plain_run.h"
#include "props/trace/rows.h"

namespace reweave::props {
namespace {

std::string index_name(const FormulaTable& table) { return table.name + "_" + table.indexed_column; }

engine::TableBuilder builder_of(const FormulaTable& table) {
  engine::TableBuilder builder(table.name, table.rows);
  for (const FormulaTable::Column& column : table.columns) {
    if (const auto* integers = std::get_if<FormulaTable::Integers>(&column.values)) {
      builder.integers(column.name, *integers);
    } else {
      builder.texts(column.name, [text = std::get<std::string>(column.values)](std::uint32_t /*row*/) { return text; });
    }
  }
  if (!table.primary_key.empty()) builder.primary_key({table.primary_key});
  if (!table.indexed_column.empty()) builder.index(index_name(table), {table.indexed_column});
  return builder;
}

Table model_of(const FormulaTable& table) {
  Table model{.name = table.name, .rows = std::vector<Row>(table.rows), .without_rowid = !table.primary_key.empty()};
  for (const FormulaTable::Column& column : table.columns) {
    const auto* integers = std::get_if<FormulaTable::Integers>(&column.values);
    model.columns.push_back({column.name, integers != nullptr ? "INTEGER" : "TEXT"});
    for (std::uint32_t row = 0; row < table.rows; ++row) {
      model.rows[row].push_back(integers != nullptr ? Value((*integers)(row))
                                                    : Value(std::get<std::string>(column.values)));
    }
  }
  if (!table.primary_key.empty()) model.indexes.push_back({"", {{table.primary_key}}, Index::Kind::primary_key});
  if (!table.indexed_column.empty()) model.indexes.push_back({index_name(table), {{table.indexed_column}}});
  return model;
}

}  // namespace

Workbench::Workbench(std::vector<FormulaTable> tables) : tables_(std::move(tables)) {
  for (const FormulaTable& table : tables_) catalog_.add(builder_of(table));
}

Observation Workbench::run(Experiment experiment, sim::Strategy& strategy) {
  engine::Settings settings;
  for (const std::string& assignment : experiment.settings) settings.set(assignment);
  Observation seen{.experiment = std::move(experiment)};
  seen.prepared =
      std::make_unique<engine::PreparedPlan>(engine::compile(seen.experiment.sql, catalog_, settings), settings);
  seen.profile = std::make_unique<engine::Profile>(*seen.prepared);
  std::vector<Row> rows;
  const auto keep_first_row = [&](const engine::Batch& batch) {
    if (rows.empty()) append_rows(batch.slice(0, 1), rows);
  };
  seen.used_threads =
      run_simulated(*seen.prepared, strategy, keep_first_row, {seen.profile.get(), seen.experiment.read_delay});
  if (!rows.empty()) seen.first_row = rows.front();
  return seen;
}

Observation Workbench::run_timed(Experiment experiment) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const std::unique_ptr<sim::TimedStrategy> timed = sim::make_timed(experiment.machine);
  Observation seen = run(std::move(experiment), *timed);
  seen.elapsed_ms = Milliseconds(timed->elapsed()).count();
  seen.cpu_ms = Milliseconds(timed->cpu_time()).count();
  return seen;
}

std::uint64_t Workbench::table_rows() const {
  std::uint64_t rows = 0;
  for (const FormulaTable& table : tables_) rows += table.rows;
  return rows;
}

Database Workbench::spell_out() const {
  Database database;
  for (const FormulaTable& table : tables_) database.tables.push_back(model_of(table));
  return database;
}

}  // namespace reweave::props
