#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/import/sqlite_catalog.h"
#include "engine/plan/settings.h"
#include "engine/run/prepared_plan.h"
#include "props/choice/choices.h"
#include "props/model/database.h"
#include "props/oracle/oracle.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// A plan that is ready to run, and how it was come by.
struct Planned {
  engine::PreparedPlan prepared;
  Recipe recipe;
};

/// One query over one database, open to both SQLite and the engine. For one thread at a time; it outlives its plans.
/// Planning throws `engine::Error`, and asking SQLite throws `SqliteError`.
class Subject {
 public:
  explicit Subject(Case generated, Provenance provenance = Provenance::generated);

  /// A user's query. `catalog` was opened from `path`, and outlives this. Each setting is `name=value`.
  Subject(engine::SqliteCatalog& catalog, std::string path, std::string sql, std::vector<std::string> settings);

  /// The case of a trace. Throws `BadTrace` if its database file has changed or its tables cannot be made.
  explicit Subject(const Trace& trace);

  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject();

  /// Empty if there is only a plan, and so no oracle.
  const std::string& sql() const { return sql_; }
  Provenance provenance() const { return provenance_; }

  /// `defaults`, changed as the case says.
  engine::Settings settings(engine::Settings defaults = {}) const;

  /// SQLite runs the query on first use.
  Oracle& oracle();

  /// The rows of the tables that the query names.
  std::size_t table_rows() const;

  /// Follows a recipe other than `given` as far as it applies. The default gives the cheapest plan.
  /// The result lists every decision that was made.
  Planned plan(const engine::Settings& settings, const Recipe& recipe = {});

  /// Makes the planner's decisions from `choices`. It adds each to `recipe` at once, so that they outlast an error.
  Planned draw_plan(const engine::Settings& settings, Choices& choices, Recipe& recipe);

  Planned load_plan(const engine::Settings& settings, std::string_view json);

  /// The plan that a trace spells out, or else the one that its recipe gives.
  Planned plan_of(const Trace& trace);

  /// The tables and views that the query names or `plan` scans, with all their columns. `plan` may be null.
  Database read_tables(const engine::Plan* plan) const;

  /// A trace of the case, with no run, and with no plan unless one is given. Of a user's tables it holds only what is
  /// read.
  Trace start_trace(const engine::Settings& settings, Recipe recipe, const engine::Plan* plan = nullptr) const;

  /// A trace of the case and a plan, with no run.
  Trace start_trace(const Planned& planned) const;

 private:
  void open_in_memory(Database database);
  void spell_out(Trace& trace, const engine::Plan* plan) const;
  /// Fails, and leaves `trace` as it is, if the user's tables are too large or a copy cannot stand in for them.
  bool try_to_spell_out(Trace& trace, const engine::Plan* plan) const;

  std::string sql_;
  std::vector<std::string> settings_;
  Provenance provenance_;
  /// The tables, or the path of the user's file.
  std::variant<Database, std::string> source_;
  /// These three depend on each other, in this order.
  std::optional<Connection> connection_;
  std::unique_ptr<engine::SqliteCatalog> own_catalog_;
  std::optional<Oracle> oracle_;
  /// Of a user's tables, once it has been asked for.
  mutable std::optional<std::string> checksum_;
  engine::SqliteCatalog* catalog_ = nullptr;
};

/// The case that a trace spells out. It holds a `Database`.
Case case_of(const Trace& trace);

}  // namespace reweave::props
