#include "props/oracle/oracle.h"

#include <algorithm>
#include <utility>

#include "props/oracle/answer.h"
#include "props/oracle/latitude/openness.h"
#include "props/oracle/latitude/quirks.h"
#include "props/oracle/latitude/rounding.h"
#include "props/oracle/latitude/second_opinion.h"
#include "props/oracle/matching.h"
#include "props/oracle/rewrite.h"
#include "props/sqlite/step_limit.h"

namespace reweave::props {
namespace {

/// Each study of a difference gets this many times the steps of the query itself.
constexpr std::uint64_t steps_for_study = 100;

}  // namespace

class Oracle::State {
 public:
  State(Connection connection, std::string_view sql, OracleLimits limits)
      : connection_(std::move(connection)), sql_(without_hints(sql)), limits_(limits) {
    const Statement statement = connection_.prepare(sql_);
    const std::vector<Token> tokens = tokenize(sql_);
    if (!statement.is_query() || !tokens[0].is_any({"select", "with", "values"}) || split(tokens, ";").size() > 1) {
      throw SqliteError("expected one SELECT");
    }
    columns = statement.column_names();
    try {
      const StepLimit limit(connection_, limits.steps);
      answer = read_answer(connection_, sql_, columns, limits.rows);
    } catch (const SqliteError& error) {
      unanswered = Inconclusive{std::string("SQLite gave no answer (") + error.what() + ")"};
    }
    digest_.emplace(answer);
  }

  Comparison compare(std::span<const Row> actual) {
    if (unanswered) return *unanswered;
    Comparison comparison = digest_->accepts(actual) ? Match{} : explain_difference(actual);
    if (!answer.unknown_order) return comparison;
    const auto rows = answer.kept_rows();
    const bool is_match = std::holds_alternative<Match>(comparison);
    if (is_match && !std::equal(rows.begin(), rows.end(), actual.begin(), actual.end())) return *answer.unknown_order;
    return comparison;
  }

  std::vector<std::string> columns;
  Answer answer;
  std::optional<Inconclusive> unanswered;

 private:
  /// Tries the explanations from the cheapest up, and keeps what each has found for the next answer.
  Comparison explain_difference(std::span<const Row> actual) try {
    if (!rounding_) {
      const StepLimit limit = study_limit();
      sql_ = inline_views(connection_, sql_);
      leniency_ = rounding_.emplace(connection_, sql_, columns, answer).leniency();
    }
    std::optional<Mismatch> mismatch = compare_leniently(actual);
    if (mismatch && !studied_) {
      study();
      second_opinion_ = SecondOpinion::ask(connection_, sql_, columns, limits_.rows);
      studied_ = true;
      mismatch = compare_leniently(actual);
    }
    if (mismatch && !open_ && second_opinion_ && !std::exchange(studied_again_, true)) {
      // The first study has tested every doubt, so one that this cannot test is no cause.
      allow_for(second_opinion_->openness());
      mismatch = compare_leniently(actual);
    }
    if (!mismatch) return Match{};
    if (open_) return *open_;
    if (std::optional<Inconclusive> quirk = find_quirk(sql_, *mismatch)) return std::move(*quirk);
    if (mismatch->actual_count == mismatch->expected_count && has_unread_ties(answer)) {
      const StepLimit limit = study_limit();
      const std::optional<bool> found =
          answer.keys.empty() ? finds_rows(connection_, sql_, actual, limits_.rows) : std::nullopt;
      if (found == true) return Match{};
      const bool is_exact = leniency_.spellings.empty() && leniency_.rounded_columns.empty();
      if (!found || !is_exact) return Inconclusive{"the limit may keep any of more rows than were read"};
    }
    return std::move(*mismatch);
  } catch (const SqliteError& error) {
    return Inconclusive{std::string("the rows differ, and SQLite failed while testing why (") + error.what() + ")"};
  }

  /// How `actual` differs from SQLite's first answer, unless that or the second opinion allows it.
  std::optional<Mismatch> compare_leniently(std::span<const Row> actual) const {
    std::optional<Mismatch> mismatch = find_mismatch(answer, actual, leniency_);
    if (mismatch && second_opinion_ && !find_mismatch(second_opinion_->answer(), actual, leniency_)) mismatch.reset();
    return mismatch;
  }

  StepLimit study_limit() const { return {connection_, limits_.steps * steps_for_study}; }

  void study() {
    const StepLimit limit = study_limit();
    const Openness openness = find_openness(connection_, sql_);
    allow_for(openness);
    if (!open_) open_ = openness.untested;
    if (!open_) open_ = rounding_->find_wider_effect(leniency_);
  }

  void allow_for(const Openness& openness) {
    leniency_.spellings.insert(openness.spellings.begin(), openness.spellings.end());
    if (!open_) open_ = openness.cause;
  }

  Connection connection_;
  std::string sql_;
  OracleLimits limits_;
  std::optional<AnswerDigest> digest_;
  std::optional<RoundingStudy> rounding_;
  Leniency leniency_;
  bool studied_ = false;
  bool studied_again_ = false;
  std::optional<Inconclusive> open_;
  std::optional<SecondOpinion> second_opinion_;
};

Oracle::Oracle(Connection connection, std::string_view sql, OracleLimits limits)
    : state_(std::make_unique<State>(std::move(connection), sql, limits)) {}
Oracle::Oracle(Oracle&&) noexcept = default;
Oracle& Oracle::operator=(Oracle&&) noexcept = default;
Oracle::~Oracle() = default;

const std::optional<Inconclusive>& Oracle::unanswered() const { return state_->unanswered; }
const std::vector<std::string>& Oracle::columns() const { return state_->columns; }

std::span<const Row> Oracle::rows() const { return state_->answer.kept_rows(); }

Comparison Oracle::compare(std::span<const Row> actual) { return state_->compare(actual); }

std::string_view without_hints(std::string_view sql) {
  const std::vector<Token> all = tokenize(sql);
  Tokens tokens = all;
  while (!tokens.empty() && tokens.back().is(";")) tokens = tokens.first(tokens.size() - 1);
  for (std::size_t i = 1; i + 1 < tokens.size(); i += tokens[i].extent) {
    const bool is_last_group = tokens[i + 1].is("(") && i + 1 + tokens[i + 1].extent == tokens.size();
    if (tokens[i].is("option") && is_last_group) return text_of(tokens.first(i));
  }
  return tokens.empty() ? sql.substr(0, 0) : text_of(tokens);
}

}  // namespace reweave::props
