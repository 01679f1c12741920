#include "cli/commands/query_options.h"

#include <algorithm>
#include <format>
#include <thread>

#include "engine/api/compile.h"
#include "engine/import/script.h"
#include "engine/sql/script.h"
#include "props/io/files.h"

namespace reweave::cli {

void SettingOptions::add_to(std::vector<Option>& options) {
  options.push_back({"--dop", "N", &dop_, "Threads in each parallel branch, from 1 to 64"});
  options.push_back({"--set", "NAME=VALUE", &set_, "Change a setting; `reweave settings` lists them"});
}

std::vector<std::string> SettingOptions::assignments() const {
  std::vector<std::string> all = set_;
  if (dop_) all.push_back("dop=" + *dop_);
  return all;
}

engine::Settings SettingOptions::applied_to(engine::Settings defaults) const {
  for (const std::string& assignment : assignments()) defaults.set(assignment);
  return defaults;
}

engine::Settings machine_settings() {
  return {.dop = std::clamp(std::thread::hardware_concurrency(), 1U, engine::max_dop)};
}

engine::Plan QueryText::plan(engine::Catalog& catalog, const engine::Settings& settings) const {
  return plan_json ? engine::load_plan(*plan_json, catalog, settings) : engine::compile(sql, catalog, settings);
}

void QueryOptions::add_to(std::vector<Option>& options) {
  options.push_back({"SQL", "", &sql_, "One or more queries"});
  options.push_back({"--db", "FILE", &database_, "A SQLite database, which is only read, or a .sql script", true});
  options.push_back({"--file", "FILE", &file_, "Read the queries from a file"});
  options.push_back({"--plan", "FILE", &plan_, "Use a plan saved by `explain --format plan`"});
}

std::unique_ptr<engine::SqliteCatalog> QueryOptions::open_database() const {
  return engine::SqliteCatalog::open(database_);
}

void QueryOptions::for_each_query(const std::function<void(const QueryText&)>& action,
                                  const std::function<void(const engine::Error&)>& on_error) const {
  constexpr std::uint64_t most_file_bytes = std::uint64_t{64} << 20;
  if (sql_ && file_) throw std::invalid_argument("give either SQL or --file, not both");
  if (!sql_ && !file_ && !plan_) throw std::invalid_argument("give a query: as SQL, with --file or with --plan");
  const std::string script =
      file_ ? engine::decode_sql(props::read_file(*file_, most_file_bytes), *file_) : sql_.value_or("");
  std::vector<engine::ScriptStatement> statements = engine::split_statements(script);
  if (plan_ && !sql_ && !file_) statements.emplace_back();
  if (statements.empty()) throw std::invalid_argument(file_.value_or("the SQL") + " holds no query");
  if (plan_ && statements.size() > 1) throw std::invalid_argument("--plan goes with one query, not several");

  for (const engine::ScriptStatement& statement : statements) {
    try {
      action({std::string(statement.sql),
              plan_ ? std::optional(props::read_file(*plan_, most_file_bytes)) : std::nullopt, statements.size() > 1});
    } catch (const engine::Error& error) {
      if (!error.sql_offset() && statements.size() == 1) throw;
      const std::string located =
          engine::describe_at(script, statement.offset + error.sql_offset().value_or(0), error.what());
      const std::string message = file_ ? std::format("{}, {}", *file_, located) : located;
      if (!on_error || statements.size() == 1) throw engine::Error(error.kind(), message);
      on_error({error.kind(), message});
    }
  }
}

std::vector<std::string> QueryOptions::input_paths() const {
  std::vector<std::string> paths{database_};
  if (file_) paths.push_back(*file_);
  if (plan_) paths.push_back(*plan_);
  return paths;
}

}  // namespace reweave::cli
