#include "props/oracle/latitude/second_opinion.h"

#include <sqlite3.h>

#include "props/oracle/latitude/detours.h"
#include "props/sqlite/snapshot.h"
#include "props/sqlite/step_limit.h"

namespace reweave::props {
namespace {

constexpr std::size_t most_rows_copied = 50'000;
constexpr std::uint64_t most_steps_of_opinion = 50'000'000;

Connection unoptimised_copy(const Connection& connection, const std::string& sql) {
  Database plain = read_database(connection, sql);
  for (Table& table : plain.tables) {
    std::erase_if(table.indexes,
                  [&](const Index& index) { return !table.without_rowid || index.kind != Index::Kind::primary_key; });
  }
  Connection copy(plain);
  copy.query("PRAGMA automatic_index = 0");
  sqlite3_test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, copy.handle(), ~0U);
  return copy;
}

}  // namespace

std::optional<SecondOpinion> SecondOpinion::ask(const Connection& connection, const std::string& sql,
                                                const std::vector<std::string>& columns, std::size_t max_rows) try {
  const std::string detoured = with_detours(sql);
  const bool is_small = count_rows(connection, sql) <= most_rows_copied;
  if (!is_small && detoured == sql) return std::nullopt;
  const Connection tables = is_small ? unoptimised_copy(connection, sql) : connection;
  const auto answer_to = [&](std::string_view spelling) {
    const StepLimit limit(tables, most_steps_of_opinion);
    return read_answer(tables, spelling, columns, max_rows);
  };
  try {
    return SecondOpinion(tables, sql, answer_to(detoured));
  } catch (const SqliteError&) {
    return is_small ? std::optional(SecondOpinion(tables, sql, answer_to(sql))) : std::nullopt;
  }
} catch (const SqliteError&) {
  return std::nullopt;
}

Openness SecondOpinion::openness() const {
  const StepLimit limit(tables_, most_steps_of_opinion);
  return find_openness(tables_, sql_, with_detours);
}

}  // namespace reweave::props
