#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "props/harness/trial.h"
#include "props/slt/script.h"

namespace reweave::props::slt {

struct RunnerOptions {
  /// Each is `name=value`, and overrides the runner's own choice: a forced parallel plan at DOP 4 with tiny pages.
  std::vector<std::string> settings;
  /// Together with a query's line, it decides the sizes, the schedule and any random plan.
  std::uint64_t seed = 1;
  /// Otherwise each query gets its cheapest plan.
  bool random_plans = false;
};

enum class Status {
  passed,
  /// The file holds SQLite's answer, and the engine gave another that SQL allows just as much, such as rows in another
  /// order where there is no ORDER BY.
  passed_by_contract,
  failed,
  /// The engine refused the query, or its answer cannot be judged.
  unsupported,
};

struct Outcome {
  Status status = Status::passed;
  /// Why it failed or is unsupported.
  std::string reason;
  /// Whether the query ran with at least one exchange.
  bool parallel = false;
  /// For a failure that a replay can show.
  std::optional<Trace> trace;
};

/// Runs the records of one file, in order, over a database that starts empty. Statements go to SQLite. Each query runs
/// on the engine under the scheduler, and must satisfy both the file and the harness's checks.
class Runner {
 public:
  /// Throws `bad_input` for a wrong setting.
  explicit Runner(RunnerOptions options = {});

  Outcome run(const Record& record);

  /// For a crash handler: how the record under way ends in `crash`.
  Outcome outcome_in_flight(const Failure& crash);

 private:
  Outcome run_statement(const std::string& sql, const StatementRecord& statement);
  Outcome run_query(const Record& record, const QueryRecord& query);
  Planned plan(Subject& subject, Choices& choices) const;
  Outcome judge(const QueryRecord& query, std::span<const Row> rows, const Judgement& judgement, Subject& subject);

  RunnerOptions options_;
  Connection connection_ = Connection::from_script("");
  std::unique_ptr<engine::SqliteCatalog> catalog_ = engine::SqliteCatalog::over(connection_.handle());
  std::map<std::string, std::string> hash_by_label_;
  // Of the query under way.
  std::optional<Subject> subject_;
  std::optional<Planned> planned_;
};

}  // namespace reweave::props::slt
