#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "props/oracle/answer.h"
#include "props/oracle/comparison.h"
#include "props/sqlite/connection.h"

namespace reweave::props {

/// Past these, SQLite's run is given up and the case is inconclusive.
struct OracleLimits {
  std::size_t rows = 20'000'000;
  std::uint64_t steps = 0;  ///< Instructions of SQLite's virtual machine; 0 for any number.
};

/// Asks two questions of a query's rows: whether they are the serial plan's answer, and whether they are SQLite's. Both
/// allow for the choices that SQL leaves open, which it derives from the text and the data.
///
/// For one thread at a time. It keeps its connection, whose contents must not change, and may clear its progress
/// handler.
class Oracle {
 public:
  /// Runs `sql`, less any OPTION clause. Throws `SqliteError` if it is not a query that SQLite accepts. `serial` runs a
  /// query in a serial plan; without it, only SQLite is asked.
  Oracle(Connection connection, std::string_view sql, OracleLimits limits = {}, RowSource serial = {});
  Oracle(Oracle&&) noexcept;
  Oracle& operator=(Oracle&&) noexcept;
  ~Oracle();

  /// Set when SQLite accepted the query but gave no answer, as after an overflow or past a limit.
  const std::optional<Inconclusive>& unanswered() const;
  /// Whether that was for a limit, so that any run would take too long.
  bool is_too_large() const;

  const std::vector<std::string>& columns() const;

  /// SQLite's own answer.
  std::span<const Row> rows() const;

  /// Judges one answer. A difference from the serial plan comes first, and no doubt about SQLite excuses it.
  ///
  /// SQLite's rows, in any order that the query allows, cost one hash of each value. The first answer that differs
  /// costs more queries, which find out what this data leaves open. An exception of `serial` passes through.
  Comparison compare(std::span<const Row> actual);

  /// Whether the serial plan's rows are not SQLite's answer.
  bool serial_plan_differs();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// `sql` without its trailing `OPTION (...)` and semicolon.
std::string_view without_hints(std::string_view sql);

}  // namespace reweave::props
