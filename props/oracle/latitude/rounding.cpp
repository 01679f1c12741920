#include "props/oracle/latitude/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "props/choice/choices.h"
#include "props/oracle/latitude/sql_function.h"
#include "props/oracle/text/terms.h"

namespace reweave::props {
namespace {

/// Trial 0 moves every sum up, trial 1 moves every sum down, and the others move each at random.
constexpr std::uint64_t nudge_trials = 16;

/// How many sums may be multiplied together and stay within the tolerance.
constexpr double tolerated_sums = 8;

struct Nudge {
  std::uint64_t trial;
  Tolerance& tolerance;
  std::uint64_t sums = 0;

  double apply(double value, double bound) {
    tolerance.absolute = std::max(tolerance.absolute, tolerated_sums * bound);
    tolerance.relative = std::max(tolerance.relative, tolerated_sums * bound / std::abs(value));
    if (trial < 2) return trial == 0 ? value + bound : value - bound;
    return value + bound * (static_cast<double>(scramble(scramble(trial) + ++sums)) * 0x1p-63 - 1);
  }
};

/// The largest power of two that divides `value`.
double lowest_bit(double value) {
  int exponent = 0;
  const auto mantissa = static_cast<std::uint64_t>(std::ldexp(std::abs(std::frexp(value, &exponent)), 53));
  return std::ldexp(1.0, exponent - 53 + std::countr_zero(mantissa));
}

enum class SumKind { sum, total, avg };

template <SumKind Kind>
class NudgedSum {
 public:
  explicit NudgedSum(Nudge& nudge) : nudge_(nudge) {}

  void add(SqlArguments arguments) { accumulate(arguments[0], 1); }
  void remove(SqlArguments arguments) { accumulate(arguments[0], -1); }

  void report(sqlite3_context* context) {
    if (count_ == 0 && Kind != SumKind::total) return sqlite3_result_null(context);
    if (Kind == SumKind::sum && !saw_real_) return sqlite3_result_int64(context, static_cast<std::int64_t>(integer_));
    const double divisor = Kind == SumKind::avg ? static_cast<double>(count_) : 1;
    const bool exact = additions_ < 2 || magnitude_ < unit_ * 0x1p53;
    const double bound = additions_ * std::numeric_limits<double>::epsilon() * magnitude_;
    sqlite3_result_double(context, exact ? real_ / divisor : nudge_.apply(real_ / divisor, bound / divisor));
  }

 private:
  void accumulate(sqlite3_value* value, std::int64_t sign) {
    const int type = sqlite3_value_numeric_type(value);
    if (type == SQLITE_NULL) return;
    const double real = sqlite3_value_double(value);
    count_ += sign;
    saw_real_ = saw_real_ || type != SQLITE_INTEGER;
    integer_ += static_cast<std::uint64_t>(sign) * static_cast<std::uint64_t>(sqlite3_value_int64(value));
    real_ += static_cast<double>(sign) * real;
    if (real == 0 || !std::isfinite(real)) return;
    ++additions_;
    magnitude_ += std::abs(real);
    unit_ = std::min(unit_, type == SQLITE_INTEGER ? 1 : lowest_bit(real));
  }

  Nudge& nudge_;
  std::int64_t count_ = 0;
  bool saw_real_ = false;
  std::uint64_t integer_ = 0;
  double real_ = 0;
  double additions_ = 0;
  double magnitude_ = 0;
  double unit_ = std::numeric_limits<double>::infinity();
};

/// Adds the columns whose bags of values differ between the two tables.
void add_moved_columns(const std::vector<Row>& before, const std::vector<Row>& after, std::set<std::size_t>& moved) {
  for (std::size_t column = 0; !before.empty() && column < before[0].size(); ++column) {
    std::uint64_t difference = 0;
    for (const Row& row : before) difference += hash_of(row[column]);
    for (const Row& row : after) difference -= hash_of(row[column]);
    if (difference != 0) moved.insert(column);
  }
}

}  // namespace

RoundingStudy::RoundingStudy(Connection connection, const std::string& sql, std::vector<std::string> columns,
                             const Answer& expected)
    : connection_(std::move(connection)), columns_(std::move(columns)), expected_(expected) {
  const std::vector<Token> tokens = tokenize(sql);
  const char* copied = sql.data();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto call = tokens[i].is_any({"sum", "total", "avg"}) ? call_at(tokens, i) : std::nullopt;
    const bool names_a_table = i > 0 && tokens[i - 1].is("with");
    if (!call || names_a_table) continue;
    if (first_sum_.empty()) first_sum_ = text_of(call->whole);
    nudged_sql_.append(copied, tokens[i].text.data()).append("reweave_");
    copied = tokens[i].text.data();
  }
  nudged_sql_.append(copied, sql.data() + sql.size());
  if (first_sum_.empty()) return;

  // Moving all sums one way leaves their ratios still, so a random trial is needed too.
  for (const std::uint64_t trial : {0U, 2U}) {
    const Answer nudged = run_nudged(trial);
    if (leniency_.tolerance.absolute == 0 || std::isinf(leniency_.tolerance.absolute)) return;
    add_moved_columns(expected.rows, nudged.rows, leniency_.rounded_columns);
    add_moved_columns(expected.keys, nudged.keys, leniency_.rounded_keys);
  }
}

Answer RoundingStudy::run_nudged(std::uint64_t trial) {
  Nudge nudge{trial, leniency_.tolerance};
  const LentAggregate<NudgedSum<SumKind::sum>, Nudge> sum(connection_, "reweave_sum", nudge);
  const LentAggregate<NudgedSum<SumKind::total>, Nudge> total(connection_, "reweave_total", nudge);
  const LentAggregate<NudgedSum<SumKind::avg>, Nudge> avg(connection_, "reweave_avg", nudge);
  return read_answer(connection_, nudged_sql_, columns_, std::numeric_limits<std::size_t>::max());
}

std::optional<Inconclusive> RoundingStudy::find_wider_effect(const Leniency& leniency) {
  if (leniency_.tolerance.absolute == 0) return std::nullopt;
  if (std::isinf(leniency_.tolerance.absolute)) return Inconclusive{"a REAL sum may overflow", first_sum_};
  for (std::uint64_t trial = 0; trial < nudge_trials; ++trial) {
    if (find_mismatch(expected_, run_nudged(trial).kept_rows(), leniency)) {
      return Inconclusive{"the order in which REAL values are added decides more than last digits", first_sum_};
    }
  }
  return std::nullopt;
}

}  // namespace reweave::props
