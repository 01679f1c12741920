#include "engine/import/functions/calculator.h"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/data/error.h"
#include "engine/data/utf16.h"

namespace reweave::engine {
namespace {

void numeric_affinity(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  sqlite3_value_numeric_type(arguments[0]);
  sqlite3_result_value(context, arguments[0]);
}

/// SQLite reads a bound BLOB as UTF-8 text, but a function's result, like a column, in the database's encoding.
void as_stored(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  sqlite3_result_value(context, arguments[0]);
}

std::string with_stored_parameters(std::string_view formula) {
  std::string sql;
  for (std::size_t mark = formula.find('?'); mark != std::string_view::npos; mark = formula.find('?')) {
    const std::size_t end = std::min(formula.find_first_not_of("0123456789", mark + 1), formula.size());
    sql += std::format("{}as_stored({})", formula.substr(0, mark), formula.substr(mark, end - mark));
    formula.remove_prefix(end);
  }
  return sql.append(formula);
}

int bind_argument(sqlite3_stmt* statement, int place, const Datum& datum) {
  if (datum.is_null()) return sqlite3_bind_null(statement, place);
  if (datum.kind() == Datum::Kind::integer) return sqlite3_bind_int64(statement, place, datum.integer());
  if (datum.kind() == Datum::Kind::real) return sqlite3_bind_double(statement, place, datum.real());
  // A null pointer would bind NULL.
  const std::string_view bytes = datum.bytes().empty() ? "" : datum.bytes();
  return datum.kind() == Datum::Kind::text
             ? sqlite3_bind_text64(statement, place, bytes.data(), bytes.size(), SQLITE_STATIC, SQLITE_UTF8)
             : sqlite3_bind_blob64(statement, place, bytes.data(), bytes.size(), SQLITE_STATIC);
}

/// Lets go of the arguments and the result, which may be large.
void release_values(sqlite3_stmt* statement) {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

}  // namespace

Calculator::Calculator(Encoding encoding) : encoding_(encoding) {
  check(sqlite3_open_v2(":memory:", std::out_ptr(connection_), SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr));
  const std::string pragma = std::format("PRAGMA encoding = {}", name_of(encoding));
  check(sqlite3_exec(connection_.get(), pragma.c_str(), nullptr, nullptr, nullptr));
  for (const auto& [name, function] : {std::pair{"numeric_affinity", &numeric_affinity}, {"as_stored", &as_stored}}) {
    check(sqlite3_create_function(connection_.get(), name, 1, SQLITE_UTF8, nullptr, function, nullptr, nullptr));
  }
}

sqlite3_stmt* Calculator::statement_of(std::string_view formula) {
  if (const auto known = statements_.find(formula); known != statements_.end()) return known->second.get();
  const std::string sql =
      "SELECT " + (encoding_ == Encoding::utf8 ? std::string(formula) : with_stored_parameters(formula));
  decltype(statements_)::mapped_type statement(nullptr, sqlite3_finalize);
  const int code = sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, std::out_ptr(statement), nullptr);
  if (code == SQLITE_ERROR) {
    throw Error(ErrorKind::unsupported,
                std::format("SQLite {}: {}", sqlite3_libversion(), sqlite3_errmsg(connection_.get())));
  }
  check(code);
  return statements_.emplace(formula, std::move(statement)).first->second.get();
}

void Calculator::compute(sqlite3_stmt* statement, std::span<const Datum> arguments, Value& result) {
  if (const Value* known = cache_.find(statement, arguments)) {
    result = *known;
  } else {
    result = run(statement, arguments);
    cache_.add(result);
  }
}

Value Calculator::run(sqlite3_stmt* statement, std::span<const Datum> arguments) const {
  const std::unique_ptr<sqlite3_stmt, decltype(&release_values)> running(statement, release_values);
  for (int place = 0; const Datum& argument : arguments) check(bind_argument(statement, ++place, argument));
  check(sqlite3_step(statement));
  return read_result(statement);
}

Value Calculator::read_result(sqlite3_stmt* statement) const {
  const auto view = [&](const void* bytes, int size) {
    if (bytes == nullptr) check(sqlite3_errcode(connection_.get()));
    return std::string_view(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  const int type = sqlite3_column_type(statement, 0);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return Value::of_integer(sqlite3_column_int64(statement, 0));
  if (type == SQLITE_FLOAT) return Value::of_real(sqlite3_column_double(statement, 0));
  if (type == SQLITE_TEXT && encoding_ != Encoding::utf8) {
    const void* units = sqlite3_column_text16(statement, 0);
    if (!is_convertible(view(units, sqlite3_column_bytes16(statement, 0)))) {
      throw Error(ErrorKind::unsupported, std::format("text with {} is not supported", inconvertible_text));
    }
  }
  const void* bytes = type == SQLITE_TEXT ? sqlite3_column_text(statement, 0) : sqlite3_column_blob(statement, 0);
  return Value(Datum::of_bytes(type == SQLITE_TEXT ? Datum::Kind::text : Datum::Kind::blob,
                               view(bytes, sqlite3_column_bytes(statement, 0))));
}

void Calculator::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW) return;
  throw Error(code == SQLITE_NOMEM ? ErrorKind::out_of_memory : ErrorKind::query, sqlite3_errmsg(connection_.get()));
}

}  // namespace reweave::engine
