#pragma once

#include <string>

#include "engine/import/connection.h"

namespace reweave::engine {

/// A database in memory for someone else's SQL, which can neither reach a file, load code nor change the process.
class Sandbox {
 public:
  explicit Sandbox(std::string origin);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  /// For preparing statements, and for their errors.
  const SqliteConnection& connection() const { return connection_; }

  /// Steps a statement to its end, and returns whether it got there.
  bool run(sqlite3_stmt* statement);

  /// Rolls back any open transaction, and copies `main` and `temp` to a connection on which no pragma has been set.
  SqliteConnection committed_copy();

 private:
  int authorise(int action, const char* first, const char* second);
  void guard();
  void lift_guard() const;

  SqliteConnection connection_;
  bool is_running_ = false;
  bool page_size_was_set_ = false;
};

}  // namespace reweave::engine
