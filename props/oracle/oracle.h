#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "props/oracle/comparison.h"
#include "props/sqlite/connection.h"

namespace reweave::props {

/// Past these, SQLite's run is given up and the case is inconclusive.
struct OracleLimits {
  std::size_t rows = 20'000'000;
  std::uint64_t steps = 0;  ///< Instructions of SQLite's virtual machine; 0 for any number.
};

/// What SQLite says a query returns, and how far a right answer may differ from that. The contract is derived from
/// the SQL text alone. For one thread at a time; it keeps its connection, whose contents must not change. It may
/// clear the connection's progress handler.
class Oracle {
 public:
  /// Runs `sql`, less any OPTION clause. Throws `SqliteError` if it is not a query that SQLite accepts.
  Oracle(Connection connection, std::string_view sql, OracleLimits limits = {});
  Oracle(Oracle&&) noexcept;
  Oracle& operator=(Oracle&&) noexcept;
  ~Oracle();

  /// Set when SQLite accepted the query but gave no answer (an overflow, or a limit). Every comparison then says so.
  const std::optional<Inconclusive>& unanswered() const;

  const std::vector<std::string>& columns() const;

  /// SQLite's own answer.
  std::span<const Row> rows() const;

  /// Judges one answer. SQLite's rows, in any order that the query allows, cost one hash of each value. The first
  /// answer that differs costs more queries, which find out whether this data leaves the answer open.
  Comparison compare(std::span<const Row> actual);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// `sql` without its trailing `OPTION (...)` and semicolon.
std::string_view without_hints(std::string_view sql);

}  // namespace reweave::props
