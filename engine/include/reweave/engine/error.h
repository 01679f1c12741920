#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace reweave::engine {

enum class ErrorKind {
  bad_input,    ///< A file, setting or plan that cannot be used.
  bad_sql,      ///< SQL that SQLite would refuse too.
  unsupported,  ///< Valid SQL that this engine does not run.
  overflow,     ///< An integer result outside 64 bits.
  query,        ///< Any other error that a query's values raise.
  cancelled,
  io,
  out_of_memory,
  deadlock,  ///< A cycle of waits among a query's tasks.
  internal,  ///< A broken invariant: always a bug in the engine.
};

std::string_view name_of(ErrorKind kind);

/// The one exception that the engine throws.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, std::optional<std::size_t> sql_offset = std::nullopt)
      : std::runtime_error(message), kind_(kind), sql_offset_(sql_offset) {}

  ErrorKind kind() const { return kind_; }

  /// The byte of the SQL text at which the cause lies, if it lies there.
  std::optional<std::size_t> sql_offset() const { return sql_offset_; }

 private:
  ErrorKind kind_;
  std::optional<std::size_t> sql_offset_;
};

}  // namespace reweave::engine
