#pragma once

#include "engine/expr/scalar/scalar.h"
#include "engine/import/functions/sqlite_formula.h"

namespace reweave::engine {

/// Has the linked SQLite compute a function, for the rows of one batch. It takes no account of a collation.
class SqliteCall {
 public:
  SqliteCall(Function function, std::size_t arguments, Encoding encoding);

  /// Valid until the next row. Throws `unsupported` if the result would depend on the clock or the time zone.
  Datum apply(Data arguments);

 private:
  void refuse_clock(Data time_and_modifiers) const;

  Function function_;
  Encoding encoding_;
  SqliteFormula formula_;
};

/// Whether the linked SQLite's group_concat(), as a window function, gives NULL in place of an empty text.
bool window_concat_drops_empty_text();

}  // namespace reweave::engine
