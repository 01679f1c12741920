#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/frame/command.h"
#include "engine/data/error.h"
#include "engine/import/sqlite_catalog.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"

namespace reweave::cli {

/// --dop and --set.
class SettingOptions {
 public:
  void add_to(std::vector<Option>& options);

  /// As `name=value`, in the order in which they apply.
  std::vector<std::string> assignments() const;

  /// `defaults`, changed as the user asked.
  engine::Settings applied_to(engine::Settings defaults) const;

 private:
  std::optional<std::string> dop_;
  std::vector<std::string> set_;
};

/// The engine's defaults, with a DOP of one thread for each core.
engine::Settings machine_settings();

/// One thing to run.
struct QueryText {
  /// Empty if only a plan was given.
  std::string sql;
  /// From --plan.
  std::optional<std::string> plan_json;
  bool one_of_several = false;

  /// The saved plan if there is one, and otherwise the cheapest.
  engine::Plan plan(engine::Catalog& catalog, const engine::Settings& settings) const;
};

/// --db, and the queries: SQL, --file or --plan.
class QueryOptions {
 public:
  void add_to(std::vector<Option>& options);

  const std::string& database_path() const { return database_; }
  std::unique_ptr<engine::SqliteCatalog> open_database() const;

  /// Calls `action` for each query in turn. An engine error from it gains its place in the user's text. Among several
  /// queries it goes to `on_error`, if there is one, and the rest still run. Otherwise it is thrown.
  void for_each_query(const std::function<void(const QueryText&)>& action,
                      const std::function<void(const engine::Error&)>& on_error = {}) const;

  /// The files that were named, which no output may replace.
  std::vector<std::string> input_paths() const;

 private:
  std::string database_;
  std::optional<std::string> sql_;
  std::optional<std::string> file_;
  std::optional<std::string> plan_;
};

}  // namespace reweave::cli
