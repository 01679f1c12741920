#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "engine/data/value.h"

struct sqlite3_stmt;

namespace reweave::engine {

class Calculator;

/// Has the linked SQLite compute a deterministic expression of `?1`, `?2` and so on, such as `round(?1, ?2)`.
/// Besides SQLite's own functions it may call `numeric_affinity(x)`.
///
/// Any thread may make one, cheaply: it borrows a connection that no one else is using, with the statements that were
/// prepared on it. Keep it no longer than a batch and never across a wait, so that there need be only as many
/// connections as running threads, and an abandoned fiber holds none.
class SqliteFormula {
 public:
  /// Throws `unsupported` if this SQLite cannot prepare it.
  explicit SqliteFormula(std::string_view sql, Encoding encoding = Encoding::utf8);

  /// Valid until the next call. Text is UTF-8 in both directions. SQLite's errors are thrown as `query`.
  Datum compute(std::span<const Datum> arguments);

 private:
  struct GiveBack {
    void operator()(Calculator* calculator) const;
  };

  std::unique_ptr<Calculator, GiveBack> calculator_;
  sqlite3_stmt* statement_;
  Value result_;
};

}  // namespace reweave::engine
