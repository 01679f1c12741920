#pragma once

#include <gmock/gmock.h>

#include "props/oracle/oracle.h"

namespace reweave::props {

using testing::HasSubstr;
using testing::StartsWith;

inline Connection sample_database() {
  return Connection::from_script(R"(
    CREATE TABLE t (k INTEGER, v TEXT);
    INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'c'), (3, 'd');
    CREATE TABLE names (n TEXT COLLATE NOCASE, b TEXT, m);
    INSERT INTO names VALUES ('a', 'a', 1), ('A', 'A', 1.0), ('b', 'b', 2);
    CREATE TABLE sales (g TEXT, x REAL);
    INSERT INTO sales VALUES ('p', 0.1), ('p', 0.2), ('p', 0.3), ('q', 0.3), ('q', 0.2), ('q', 0.1), ('r', 7.5);
    CREATE VIEW any_two AS SELECT v FROM t LIMIT 2;
    CREATE VIEW one AS SELECT 1;
  )");
}

inline std::string told(const Comparison& comparison) {
  if (const auto* open = std::get_if<Inconclusive>(&comparison)) return "open: " + describe(*open);
  const auto* mismatch = std::get_if<Mismatch>(&comparison);
  return mismatch == nullptr ? "right" : "wrong: " + describe(*mismatch);
}

/// The verdict on `rows`, which are written as after VALUES.
inline std::string judge(std::string_view sql, const std::string& rows) {
  const Connection connection = sample_database();
  const std::vector<Row> actual = rows.empty() ? std::vector<Row>{} : connection.query("VALUES " + rows);
  return told(Oracle(connection, sql).compare(actual));
}

inline auto right() { return testing::Eq("right"); }
inline auto wrong(const char* detail = "") { return testing::AllOf(StartsWith("wrong"), HasSubstr(detail)); }
inline auto open_at(const char* clause) {
  return testing::AllOf(StartsWith("open"), testing::EndsWith(clause), testing::Not(HasSubstr("could not")));
}

}  // namespace reweave::props
