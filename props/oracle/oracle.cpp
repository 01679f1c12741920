#include "props/oracle/oracle.h"

#include <algorithm>
#include <format>
#include <utility>

#include "props/oracle/contract/rounding.h"
#include "props/oracle/contract/survey.h"
#include "props/oracle/matching.h"
#include "props/oracle/sqlite_doubts.h"
#include "props/sqlite/step_limit.h"

namespace reweave::props {
namespace {

template <class Outcome>
bool is(const Comparison& comparison) {
  return std::holds_alternative<Outcome>(comparison);
}

/// `slot`'s value, which `make` gives the first time.
template <class T, class Make>
T& once(std::optional<T>& slot, Make make) {
  return slot ? *slot : slot.emplace(make());
}

}  // namespace

/// Each study is made when a difference first needs it, and kept for the next answer.
class Oracle::State {
 public:
  State(Connection connection, std::string_view sql, OracleLimits limits, RowSource serial)
      : connection_(std::move(connection)), sql_(without_hints(sql)), limits_(limits), serial_(std::move(serial)) {
    const Statement statement = connection_.prepare(sql_);
    const std::vector<Token> tokens = tokenize(sql_);
    if (!statement.is_query() || !tokens[0].is_any({"select", "with", "values"}) || split(tokens, ";").size() > 1) {
      throw SqliteError("expected one SELECT");
    }
    columns = statement.column_names();
    const StepLimit limit(connection_, limits.steps);
    try {
      query_.emplace(connection_, sql_, columns, limits.rows);
      answer = query_->read(query_->sql());
    } catch (const SqliteError& error) {
      unanswered = Inconclusive{std::format("SQLite gave no answer ({})", error.what())};
      is_too_large = limit.is_spent() || dynamic_cast<const TooManyRows*>(&error) != nullptr;
    }
    digest_.emplace(answer);
  }

  Comparison compare(std::span<const Row> actual) {
    Comparison by_sqlite = ask_sqlite(actual);
    // Two of SQLite's right answers differ only as the query allows.
    if (is<Match>(by_sqlite) && (!serial_rows() || is<Match>(serial_by_sqlite()))) return by_sqlite;

    Comparison by_serial = ask_serial(actual);
    if (auto* mismatch = std::get_if<Mismatch>(&by_serial)) {
      mismatch->question = Question::serial;
      return by_serial;
    }
    if (is<Mismatch>(by_sqlite)) {
      if (!doubt()) return by_sqlite;
      by_sqlite = *doubt();
    }
    if (is<Match>(by_sqlite) && is<Match>(by_serial)) return by_sqlite;
    Inconclusive open = std::get<Inconclusive>(is<Match>(by_sqlite) ? by_serial : by_sqlite);
    open.question =
        is<Match>(by_sqlite) ? Question::serial : (is<Match>(by_serial) ? Question::sqlite : Question::both);
    return open;
  }

  bool serial_plan_differs() { return serial_rows() && is<Mismatch>(serial_by_sqlite()); }

  std::vector<std::string> columns;
  Answer answer;
  std::optional<Inconclusive> unanswered;
  bool is_too_large = false;

 private:
  Comparison ask_sqlite(std::span<const Row> actual) try {
    if (unanswered) return *unanswered;
    if (digest_->accepts(actual)) return in_known_order(Match{}, answer.kept_rows(), actual);
    Contract last_digits{std::vector<Freedom>(query_->width())};
    rounding().allow_last_digits(last_digits);
    Comparison comparison = match(answer, actual, last_digits);
    if (is<Inconclusive>(comparison) && answer.truncated && answer.keys.empty()) {
      const StepLimit limit = study_limit();
      const std::optional<bool> found = query_->has_rows(actual);
      if (found == true) return Match{};
      const auto is_loose = [](const Freedom& freedom) { return freedom.is_open() || freedom.rounding; };
      if (found == false && !contract().rows && std::ranges::none_of(contract().columns, is_loose)) {
        Answer whole = answer;
        whole.truncated = false;
        return match(whole, actual, contract());
      }
    }
    return in_known_order(is<Match>(comparison) ? comparison : match_open(actual), answer.kept_rows(), actual);
  } catch (const SqliteError& error) {
    return Inconclusive{std::format("the rows differ, and SQLite failed while testing why ({})", error.what())};
  }

  Comparison ask_serial(std::span<const Row> actual) try {
    const auto& own = serial_rows();
    if (!own) return Inconclusive{std::format("the serial plan gave no answer ({})", own.error())};
    if (std::ranges::equal(*own, actual)) return Match{};
    if (!query_) return *unanswered;
    // If SQLite has lost rows, it may have lost the choices among them.
    const Contract& terms = unanswered || (serial_plan_differs() && doubt()) ? widest_contract() : contract();
    const Answer& expected = once(serial_answer_, [&] { return query_->read(serial_, query_->sql()); });
    if (is<Mismatch>(match(expected, *own, terms)))
      return Inconclusive{"the serial plan's rows change without the LIMIT"};
    const bool is_same = AnswerDigest(expected).accepts(actual);
    return in_known_order(is_same ? Match{} : match(expected, actual, terms), *own, actual);
  } catch (const SqliteError& error) {
    return Inconclusive{std::format("the rows differ, and the test of why failed ({})", error.what())};
  }

  Comparison in_known_order(Comparison comparison, std::span<const Row> expected, std::span<const Row> actual) const {
    const bool is_unknown = query_->unknown_order() && is<Match>(comparison) && !std::ranges::equal(expected, actual);
    return is_unknown ? *query_->unknown_order() : std::move(comparison);
  }

  const std::expected<std::vector<Row>, std::string>& serial_rows() {
    return once(serial_rows_,
                [&] { return serial_ ? serial_(sql_, limits_.rows + 1) : std::unexpected("there is none"); });
  }

  const Comparison& serial_by_sqlite() {
    return once(serial_by_sqlite_, [&] { return ask_sqlite(*serial_rows()); });
  }

  /// Compares with SQLite under the whole contract.
  Comparison match_open(std::span<const Row> actual) {
    const std::optional<Answer>& picks = once(picks_, [&] { return read_picks(); });
    return picks ? match(*picks, actual, contract(), &pools_) : match(answer, actual, contract());
  }

  /// SQLite's answer, with a placeholder wherever it had a pick. It is of no use unless it allows SQLite's own rows.
  std::optional<Answer> read_picks() try {
    if (contract().rows || !std::ranges::contains(contract().columns, Freedom::Kind::picked, &Freedom::kind))
      return std::nullopt;
    const StepLimit limit = study_limit();
    std::optional<Answer> picks;
    pools_.lend(connection_, [&] { picks = query_->read(survey().with_picks()); });
    return is<Mismatch>(match(*picks, answer.kept_rows(), contract(), &pools_)) ? std::nullopt : std::move(picks);
  } catch (const SqliteError&) {
    return std::nullopt;
  }

  /// Why SQLite's answer is not to be trusted, if it is not.
  const std::optional<Inconclusive>& doubt() {
    return once(doubt_, [&]() -> std::optional<Inconclusive> {
      if (const StepLimit limit = study_limit(); auto bug = find_known_bug(survey())) return bug;
      const std::optional<Answer> second = ask_unoptimised(connection_, *query_, survey());
      if (!second || !is<Mismatch>(ask_sqlite(second->kept_rows()))) return std::nullopt;
      return Inconclusive{"SQLite gives another answer with its optimiser off and without indexes"};
    });
  }

  Survey& survey() {
    return survey_ ? *survey_ : survey_.emplace(connection_, inline_views(connection_, query_->sql()));
  }

  RoundingStudy& rounding() {
    if (rounding_) return *rounding_;
    const StepLimit limit = study_limit();
    return rounding_.emplace(connection_, *query_, survey().tokens(), unanswered ? nullptr : &answer);
  }

  const Contract& contract() {
    return once(contract_, [&] { return with_rounding(&Survey::probe_sites); });
  }

  const Contract& widest_contract() {
    contract();
    return once(widest_contract_, [&] { return with_rounding(&Survey::assume_open); });
  }

  Contract with_rounding(auto find_open_sites) {
    RoundingStudy& study = rounding();
    const StepLimit limit = study_limit();
    Contract terms = std::invoke(find_open_sites, survey());
    study.allow_last_digits(terms);
    study.allow_wider_effects(terms);
    return terms;
  }

  /// Each study gets this many times the steps of the query itself.
  StepLimit study_limit() const { return {connection_, limits_.steps * 100}; }

  Connection connection_;
  std::string sql_;
  OracleLimits limits_;
  RowSource serial_;
  std::optional<KeyedQuery> query_;
  std::optional<AnswerDigest> digest_;

  std::optional<std::expected<std::vector<Row>, std::string>> serial_rows_;
  std::optional<Comparison> serial_by_sqlite_;
  std::optional<Answer> serial_answer_;
  std::optional<Survey> survey_;
  std::optional<RoundingStudy> rounding_;
  std::optional<Contract> contract_;
  std::optional<Contract> widest_contract_;
  Pools pools_;
  std::optional<std::optional<Answer>> picks_;
  std::optional<std::optional<Inconclusive>> doubt_;
};

Oracle::Oracle(Connection connection, std::string_view sql, OracleLimits limits, RowSource serial)
    : state_(std::make_unique<State>(std::move(connection), sql, limits, std::move(serial))) {}
Oracle::Oracle(Oracle&&) noexcept = default;
Oracle& Oracle::operator=(Oracle&&) noexcept = default;
Oracle::~Oracle() = default;

const std::optional<Inconclusive>& Oracle::unanswered() const { return state_->unanswered; }
bool Oracle::is_too_large() const { return state_->is_too_large; }
const std::vector<std::string>& Oracle::columns() const { return state_->columns; }
std::span<const Row> Oracle::rows() const { return state_->answer.kept_rows(); }
Comparison Oracle::compare(std::span<const Row> actual) { return state_->compare(actual); }
bool Oracle::serial_plan_differs() { return state_->serial_plan_differs(); }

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
