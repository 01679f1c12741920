#pragma once

#include <reweave/sim/timed.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "engine/data/error.h"
#include "engine/run/profile.h"
#include "engine/storage/memory_catalog.h"
#include "props/model/database.h"

namespace reweave::props {

/// A table whose values are functions of the row's number.
struct FormulaTable {
  using Integers = std::function<std::int64_t(std::uint32_t row)>;

  struct Column {
    std::string name;
    /// Or one text for every row.
    std::variant<Integers, std::string> values;
  };

  std::string name;
  std::uint32_t rows = 0;
  std::vector<Column> columns;
  /// The rows ascend strictly by this column, if it is named.
  std::string primary_key;
  std::string indexed_column;
};

/// One query under one set of conditions.
struct Experiment {
  std::string sql;
  /// Each is `name=value`.
  std::vector<std::string> settings;
  sim::Machine machine;
  std::chrono::nanoseconds read_delay{};
};

/// What a run of an experiment gave.
struct Observation {
  Experiment experiment;
  std::unique_ptr<engine::PreparedPlan> prepared;
  std::unique_ptr<engine::Profile> profile;
  std::uint32_t used_threads = 0;
  /// The first, if there was one.
  Row first_row;
  /// In virtual time, if the run was timed.
  double elapsed_ms = 0;
  double cpu_ms = 0;

  /// The topmost node with this operation, which the plan must have.
  template <typename Operation>
  engine::NodeId find() const {
    engine::NodeId id = 0;
    while (id < prepared->plan().node_count && !std::holds_alternative<Operation>(prepared->node(id).operation)) ++id;
    engine::ensure(id < prepared->plan().node_count, "a demonstration gets the plan that it is about");
    return id;
  }
};

/// Generated tables, and runs of queries on them under the scheduler.
class Workbench {
 public:
  explicit Workbench(std::vector<FormulaTable> tables);

  /// On the experiment's virtual machine.
  Observation run_timed(Experiment experiment);

  /// Under any other strategy.
  Observation run(Experiment experiment, sim::Strategy& strategy);

  std::uint64_t table_rows() const;

  /// The same tables, spelled out for a trace.
  Database spell_out() const;

 private:
  std::vector<FormulaTable> tables_;
  engine::MemoryCatalog catalog_;
};

}  // namespace reweave::props
