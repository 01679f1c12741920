#include "tests/engine/expr/differential.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>

#include "engine/data/error.h"
#include "engine/expr/conversion.h"
#include "engine/expr/evaluate.h"
#include "engine/import/connection.h"

namespace reweave::engine {
namespace {

const SqliteConnection& oracle() {
  static const SqliteConnection connection = SqliteConnection::in_memory("oracle");
  return connection;
}

struct Example {
  std::vector<const Value*> arguments;
  /// Nothing for an error.
  std::optional<Value> expected;
};

void bind_datum(sqlite3_stmt* statement, int place, const Datum& datum) {
  if (datum.is_null()) {
    sqlite3_bind_null(statement, place);
  } else if (datum.kind() == Datum::Kind::integer) {
    sqlite3_bind_int64(statement, place, datum.integer());
  } else if (datum.kind() == Datum::Kind::real) {
    sqlite3_bind_double(statement, place, datum.real());
  } else if (datum.kind() == Datum::Kind::text) {
    sqlite3_bind_text64(statement, place, datum.bytes().data(), datum.bytes().size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  } else {
    sqlite3_bind_blob64(statement, place, datum.bytes().data(), datum.bytes().size(), SQLITE_TRANSIENT);
  }
}

std::vector<Example> ask_sqlite(const std::string& sql, const std::vector<Values>& domains) {
  std::vector<Example> examples(1);
  for (const Values& domain : domains) {
    std::vector<Example> longer;
    for (const Example& example : examples) {
      for (const Value& value : domain) longer.emplace_back(example).arguments.push_back(&value);
    }
    examples = std::move(longer);
  }
  SqliteRows result(oracle(), "SELECT " + sql);
  for (Example& example : examples) {
    sqlite3_reset(result.handle());
    for (int i = 0; i < std::ssize(domains); ++i) bind_datum(result.handle(), i + 1, example.arguments[i]->datum());
    if (sqlite3_step(result.handle()) == SQLITE_ROW) example.expected = Value(result.datum(0));
  }
  return examples;
}

/// How an argument reaches the expression.
enum class Form { typed_column, mixed_column, literal, parameter };

class Comparison {
 public:
  Comparison(std::string sql, MakeExpr make) : sql_(std::move(sql)), make_(std::move(make)) {}

  /// Examples that give the same expression run as one batch.
  void check(const std::vector<Example>& examples, const std::vector<Form>& forms, Type null_type = Type::mixed) {
    null_type_ = null_type;
    std::map<std::vector<std::uintptr_t>, std::vector<const Example*>> batches;
    for (const Example& example : examples) {
      std::vector<std::uintptr_t> key;
      key.reserve(forms.size());
      for (std::size_t i = 0; i < forms.size(); ++i) {
        key.push_back(forms[i] >= Form::literal
                          ? reinterpret_cast<std::uintptr_t>(example.arguments[i])
                          : static_cast<std::uintptr_t>(type_of(*example.arguments[i], forms[i])));
      }
      batches[key].push_back(&example);
    }
    for (const auto& [key, batch] : batches) check_batch(batch, forms);
  }

 private:
  Type type_of(const Value& value, Form form) const {
    if (form == Form::mixed_column) return Type::mixed;
    return value.is_null() ? null_type_ : value.type();
  }

  void check_batch(const std::vector<const Example*>& examples, const std::vector<Form>& forms) {
    std::vector<Expr> arguments;
    Values parameters;
    for (std::uint32_t i = 0; i < forms.size(); ++i) {
      const Value& first = *examples[0]->arguments[i];
      parameters.push_back(first);
      arguments.push_back(forms[i] == Form::literal     ? Expr::literal(first)
                          : forms[i] == Form::parameter ? Expr::parameter(i, type_of(first, forms[i]))
                                                        : Expr::column(i, type_of(first, forms[i])));
    }
    const Expr expr = make_(arguments);
    check_rows(expr, examples, arguments, parameters);
  }

  /// If any row raises an error, it halves the batch until it finds which.
  void check_rows(const Expr& expr, std::span<const Example* const> examples, const std::vector<Expr>& arguments,
                  const Values& parameters) {
    Batch batch{.rows = static_cast<std::uint32_t>(examples.size())};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      VectorBuilder column(arguments[i].type());
      for (const Example* example : examples) column.append(example->arguments[i]->datum());
      batch.columns.push_back(column.take());
    }
    try {
      compare_results(expr, examples, batch, parameters);
    } catch (const Error& error) {
      if (examples.size() > 1) {
        check_rows(expr, examples.first(examples.size() / 2), arguments, parameters);
        check_rows(expr, examples.subspan(examples.size() / 2), arguments, parameters);
      } else if (!expr.may_fail() || !explains(error, examples[0]->expected)) {
        report(expr, *examples[0], error.what());
      }
    }
  }

  /// Where we raise `overflow`, SQLite turns to a real.
  static bool explains(const Error& error, const std::optional<Value>& expected) {
    if (!expected) return error.kind() == ErrorKind::query || error.kind() == ErrorKind::overflow;
    return error.kind() == ErrorKind::overflow && expected->type() == Type::real &&
           std::abs(expected->datum().real()) >= 0x1p63;
  }

  void compare_results(const Expr& expr, std::span<const Example* const> examples, const Batch& batch,
                       const Values& parameters) {
    const Vector result = evaluate(expr, batch, parameters);
    ASSERT_EQ(result.type(), expr.type());
    std::vector<std::uint32_t> true_rows;
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (examples[row]->expected != Value(result.at(row))) report(expr, *examples[row], to_sql(result.at(row)));
      const std::size_t size = element_size(result.type());
      const std::string_view element(result.values<char>() + row * size, size);
      if (result.is_null(row) && element.find_first_not_of('\0') != std::string_view::npos) {
        report(expr, *examples[row], "a NULL over bytes that are not zero");
      }
      if (is_true(result.at(row))) true_rows.push_back(row);
    }
    std::vector<std::uint32_t> selected;
    select_rows(expr, batch, parameters, selected);
    if (selected != true_rows) report(expr, *examples[0], "a wrong selection");
  }

  void report(const Expr& expr, const Example& example, const std::string& actual) {
    constexpr int most_reports = 6;
    if (++reports_ > most_reports) return;
    std::string arguments;
    for (const Value* value : example.arguments) arguments += " " + to_sql(value->datum());
    ADD_FAILURE() << sql_ << " of" << arguments << " is "
                  << (example.expected ? to_sql(example.expected->datum()) : "an error") << ", but " << to_string(expr)
                  << " gave " << actual;
  }

  std::string sql_;
  MakeExpr make_;
  int reports_ = 0;
  Type null_type_ = Type::integer;
};

}  // namespace

void expect_like_sqlite(const std::string& sql, const MakeExpr& make, const std::vector<Values>& domains) {
  const std::vector<Example> examples = ask_sqlite(sql, domains);
  Comparison comparison(sql, make);
  const std::size_t count = domains.size();
  comparison.check(examples, std::vector(count, Form::mixed_column));
  for (const Type null_type : {Type::integer, Type::real, Type::text}) {
    comparison.check(examples, std::vector(count, Form::typed_column), null_type);
  }
  for (const Form constant : {Form::literal, Form::parameter}) {
    // The first argument alone is a column, and then the second alone.
    for (std::size_t column = 0; column < 2; ++column) {
      std::vector forms(count, constant);
      if (column < count) forms[column] = Form::typed_column;
      comparison.check(examples, forms, constant == Form::literal ? Type::text : Type::integer);
    }
  }
}

void expect_like_sqlite(const std::string& sql, Function function, const std::vector<Values>& domains,
                        Collation collation) {
  expect_like_sqlite(
      sql, [&](std::vector<Expr> arguments) { return Expr::call(function, std::move(arguments), collation); }, domains);
}

Values values_of(const std::string& list) {
  SqliteRows row(oracle(), "SELECT " + list);
  row.next();
  Values values;
  for (int i = 0; i < sqlite3_column_count(row.handle()); ++i) values.emplace_back(row.datum(i));
  return values;
}

}  // namespace reweave::engine
