#include <reweave/engine.h>

#include <stdexcept>

#include "engine/api/compile.h"
#include "engine/import/sqlite_catalog.h"
#include "engine/run/execution.h"

namespace reweave {

struct Database::State {
  State(std::unique_ptr<engine::SqliteCatalog> opened, const DatabaseOptions& options)
      : catalog(std::move(opened)), pool(std::make_shared<engine::WorkerPool>(options.max_threads)) {}

  std::unique_ptr<engine::SqliteCatalog> catalog;
  std::shared_ptr<engine::WorkerPool> pool;
};

struct Statement::State {
  std::shared_ptr<const engine::PreparedPlan> prepared;
  std::shared_ptr<engine::WorkerPool> pool;
  std::vector<std::string> columns;
};

struct Cursor::State {
  explicit State(std::shared_ptr<const Statement::State> source)
      : statement(std::move(source)), execution(*statement->prepared, {.pool = statement->pool.get()}) {}

  std::shared_ptr<const Statement::State> statement;
  engine::Execution execution;
};

struct Rows::State {
  /// The batch may point into the plan and its tables.
  std::shared_ptr<const engine::PreparedPlan> prepared;
  engine::Batch batch;
};

std::size_t Rows::size() const { return state_->batch.rows; }

Cell Rows::at(std::size_t row, std::size_t column) const {
  if (row >= size()) throw std::out_of_range("the batch has no row " + std::to_string(row));
  const engine::Datum datum = state_->batch.columns.at(column).at(static_cast<std::uint32_t>(row));
  switch (datum.kind()) {
    case engine::Datum::Kind::integer:
      return datum.integer();
    case engine::Datum::Kind::real:
      return datum.real();
    case engine::Datum::Kind::text:
      return datum.bytes();
    case engine::Datum::Kind::blob:
      return BlobView{datum.bytes()};
    case engine::Datum::Kind::null:
      break;
  }
  return {};
}

Cursor::Cursor(std::unique_ptr<State> state) : state_(std::move(state)) {}
Cursor::Cursor(Cursor&&) noexcept = default;
Cursor& Cursor::operator=(Cursor&&) noexcept = default;
Cursor::~Cursor() = default;

std::optional<Rows> Cursor::next() {
  std::optional<engine::Batch> batch = state_->execution.next();
  if (!batch) return std::nullopt;
  return Rows(std::make_shared<Rows::State>(Rows::State{state_->statement->prepared, std::move(*batch)}));
}

void Cursor::cancel() { state_->execution.cancel(); }

const std::vector<std::string>& Statement::columns() const { return state_->columns; }

std::uint32_t Statement::reserved_threads() const { return state_->prepared->reserved_threads(); }

Cursor Statement::run() const { return Cursor(std::make_unique<Cursor::State>(state_)); }

Database::Database(std::unique_ptr<State> state) : state_(std::move(state)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

Database Database::open(const std::filesystem::path& path, const DatabaseOptions& options) {
  return Database(std::make_unique<State>(engine::SqliteCatalog::open(path), options));
}

Database Database::from_script(std::string_view script, const DatabaseOptions& options) {
  return Database(std::make_unique<State>(engine::SqliteCatalog::from_script(script), options));
}

Statement Database::prepare(std::string_view sql, const std::vector<std::string>& settings) {
  engine::Settings chosen;
  for (const std::string& assignment : settings) chosen.set(assignment);
  auto statement = std::make_shared<Statement::State>();
  statement->prepared = std::make_shared<engine::PreparedPlan>(engine::compile(sql, *state_->catalog, chosen), chosen);
  statement->pool = state_->pool;
  statement->columns = statement->prepared->column_names();
  return Statement(std::move(statement));
}

}  // namespace reweave
