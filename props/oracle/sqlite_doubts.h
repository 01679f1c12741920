#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "props/oracle/answer.h"
#include "props/oracle/contract/survey.h"

// The reasons not to trust SQLite's answer.

namespace reweave::props {

/// A shape of query that some versions of SQLite answer wrongly, or in a way that they leave undefined.
struct SqliteBug {
  /// The first version seen to be right, as `sqlite3_libversion_number` gives it. None is, if 0.
  int mended_in;
  std::string_view shape;
  /// The source: a script whose last statement shows the bug, and that statement's right rows, as after VALUES.
  std::string_view script;
  std::string_view right_rows;
  /// Whether one SELECT of the surveyed query has the shape.
  bool (*meets)(const Select& select, const Survey& survey);
  /// The first version seen to be wrong, if an earlier one is right.
  int began_in = 0;

  bool is_in_linked_version() const;
};

std::span<const SqliteBug> known_sqlite_bugs();

/// The first bug of the linked SQLite that the query may meet.
std::optional<Inconclusive> find_known_bug(const Survey& survey);

/// SQLite's answer with its optimiser off and without indexes. Nothing if it fails or is slow. It sets a step limit of
/// its own, so none may be in force.
std::optional<Answer> ask_unoptimised(const Connection& connection, const KeyedQuery& query, const Survey& survey);

}  // namespace reweave::props
