#pragma once

// The engine as a library: open a database, prepare a query, stream its rows, cancel it.
// Every failure is a `reweave::engine::Error`. The same calls work on OS threads and inside `reweave::sim::explore`.

#include <reweave/engine/error.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace reweave {

struct BlobView {
  std::string_view bytes;

  bool operator==(const BlobView&) const = default;
};

/// NULL, INTEGER, REAL, TEXT or BLOB. It borrows its bytes from the `Rows` that it came from.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view, BlobView>;

/// One batch of a result. It may outlive its cursor, and any thread may read it.
class Rows {
 public:
  std::size_t size() const;

  /// Throws `std::out_of_range` if there is no such cell.
  Cell at(std::size_t row, std::size_t column) const;

 private:
  friend class Cursor;
  struct State;
  explicit Rows(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// One run of a statement. Destroying it ends the query, and leaves no thread or file behind.
class Cursor {
 public:
  Cursor(Cursor&&) noexcept;
  Cursor& operator=(Cursor&&) noexcept;
  ~Cursor();

  /// The next batch, or nothing once the whole answer has come. The first call waits for the query's threads.
  std::optional<Rows> next();

  /// Makes `next` throw `cancelled` within some batches, unless the query ends first. Any thread may call this.
  void cancel();

 private:
  friend class Statement;
  struct State;
  explicit Cursor(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// A planned query, with its tables loaded. It may outlive its database, and any number of threads may run it at once.
class Statement {
 public:
  const std::vector<std::string>& columns() const;

  /// The threads that a run reserves, besides the caller's.
  std::uint32_t reserved_threads() const;

  Cursor run() const;

 private:
  friend class Database;
  friend class Cursor;
  struct State;
  explicit Statement(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

struct DatabaseOptions {
  /// The threads that its queries share. Queries wait in order of arrival until all that they reserve are free, and one
  /// that needs more runs alone. So if queries may have to wait, a thread must not start one while it keeps another
  /// open.
  std::uint32_t max_threads = 1024;
};

/// A snapshot of a SQLite database, which is never changed.
class Database {
 public:
  /// A SQLite file or a SQL script.
  static Database open(const std::filesystem::path& path, const DatabaseOptions& options = {});
  static Database from_script(std::string_view script, const DatabaseOptions& options = {});

  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// Each setting is `name=value`, such as `dop=4`; without one the DOP is 1.
  /// One thread at a time may call this, while others run statements.
  Statement prepare(std::string_view sql, const std::vector<std::string>& settings = {});

 private:
  struct State;
  explicit Database(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace reweave
