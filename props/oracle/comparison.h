#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "props/model/value.h"

namespace reweave::props {

/// What a check asks of a run's rows.
enum class Question {
  serial,  ///< Are they the serial plan's answer?
  sqlite,  ///< Are they SQLite's answer?
  both,
};

inline constexpr std::array<std::string_view, 3> question_names{"serial", "sqlite", "both"};

constexpr std::string_view name_of(Question question) { return question_names[std::to_underlying(question)]; }

/// The rows are a right answer.
struct Match {};

/// A right row in a place that ORDER BY gives to another.
struct MisorderedRow {
  std::size_t position = 0;  ///< From 0.
  Row actual;
  Row expected;  ///< One of the rows that may stand there.
};

/// The rows are no right answer. Rows are called misordered only when none is missing or unexpected.
struct Mismatch {
  std::size_t expected_count = 0;
  std::size_t actual_count = 0;
  std::vector<Row> missing;
  std::vector<Row> unexpected;
  std::vector<MisorderedRow> misordered;
  /// Whose rows were expected. Never `both`.
  Question question = Question::sqlite;

  /// "SQLite" or "the serial plan".
  std::string_view reference() const { return question == Question::serial ? "the serial plan" : "SQLite"; }
};

/// The rows could be shown neither right nor wrong.
struct Inconclusive {
  std::string reason;  ///< Such as "rows that tie in this window may come in any order".
  std::string clause;  ///< The text of the query that is to blame; empty if no one part is.
  /// The one that stays open. The rows have passed any other.
  Question question = Question::both;
};

using Comparison = std::variant<Match, Mismatch, Inconclusive>;

/// A few lines for a person, with at most `max_rows` rows of each sort.
std::string describe(const Mismatch& mismatch, std::size_t max_rows = 5);
std::string describe(const Inconclusive& inconclusive);

/// The question and the reason, without what is particular to one query. For counting.
std::string heading_of(const Inconclusive& inconclusive);

}  // namespace reweave::props
