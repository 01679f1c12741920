#include "props/oracle/latitude/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "props/choice/choices.h"
#include "props/oracle/latitude/sql_function.h"
#include "props/text/terms.h"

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

std::vector<double> sorted_numbers(const std::vector<Row>& rows, std::size_t column) {
  std::vector<double> numbers;
  for (const Row& row : rows) {
    if (const auto* real = std::get_if<double>(&row[column])) numbers.push_back(*real);
    if (const auto* integer = std::get_if<std::int64_t>(&row[column])) numbers.push_back(static_cast<double>(*integer));
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

/// Gives each column that moved a tolerance: for how far it moved, but never for more than a sum can.
void allow_for_movement(const std::vector<Row>& before, const std::vector<Row>& after, const Tolerance& of_sums,
                        Tolerances& tolerances) {
  // One sum that cancels to nearly nothing makes the relative bound enormous.
  constexpr double largest_relative = 1e-9;
  for (std::size_t column = 0; !before.empty() && column < before[0].size(); ++column) {
    const std::vector<double> old_numbers = sorted_numbers(before, column);
    const std::vector<double> new_numbers = sorted_numbers(after, column);
    if (old_numbers == new_numbers) continue;
    Tolerance& tolerance = tolerances[column];
    tolerance.relative = std::min(of_sums.relative, largest_relative);
    for (std::size_t i = 0; i < old_numbers.size() && old_numbers.size() == new_numbers.size(); ++i) {
      const double moved = tolerated_sums * std::abs(old_numbers[i] - new_numbers[i]);
      tolerance.absolute = std::max(tolerance.absolute, std::min(of_sums.absolute, moved));
    }
  }
}

/// Whether what looked like a call, and is followed by `rest`, is a name and its columns in a WITH clause.
bool defines_table(Tokens rest) {
  return rest.size() > 1 && rest[0].is("as") && rest[1].is_any({"(", "not", "materialized"});
}

}  // namespace

RoundingStudy::RoundingStudy(Connection connection, const std::string& sql, std::vector<std::string> columns,
                             const Answer& expected)
    : connection_(std::move(connection)), columns_(std::move(columns)), expected_(expected) {
  const std::vector<Token> tokens = tokenize(sql);
  const char* copied = sql.data();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto call = call_at(tokens, i);
    if (!call || !call->calls_any({"sum", "total", "avg"}) ||
        defines_table(Tokens(tokens).subspan(i + call->whole.size())))
      continue;
    if (first_sum_.empty()) first_sum_ = text_of(call->whole);
    nudged_sql_.append(copied, tokens[i].text.data()).append(" reweave_" + tokens[i].key);
    copied = tokens[i].text.data() + tokens[i].text.size();
  }
  nudged_sql_.append(copied, sql.data() + sql.size());
  if (first_sum_.empty()) return;

  // Moving all sums one way leaves their ratios still, so a random trial is needed too.
  for (const std::uint64_t trial : {0U, 2U}) {
    const Answer nudged = run_nudged(trial);
    if (of_sums_.absolute == 0 || std::isinf(of_sums_.absolute)) return;
    allow_for_movement(expected.rows, nudged.rows, of_sums_, leniency_.rounded_columns);
    allow_for_movement(expected.keys, nudged.keys, of_sums_, leniency_.rounded_keys);
  }
}

Answer RoundingStudy::run_nudged(std::uint64_t trial) {
  Nudge nudge{trial, of_sums_};
  const LentAggregate<NudgedSum<SumKind::sum>, Nudge> sum(connection_, "reweave_sum", nudge);
  const LentAggregate<NudgedSum<SumKind::total>, Nudge> total(connection_, "reweave_total", nudge);
  const LentAggregate<NudgedSum<SumKind::avg>, Nudge> avg(connection_, "reweave_avg", nudge);
  return read_answer(connection_, nudged_sql_, columns_, std::numeric_limits<std::size_t>::max());
}

std::optional<Inconclusive> RoundingStudy::find_wider_effect(const Leniency& leniency) {
  if (of_sums_.absolute == 0) return std::nullopt;
  if (std::isinf(of_sums_.absolute)) return Inconclusive{"a REAL sum may overflow", first_sum_};
  for (std::uint64_t trial = 0; trial < nudge_trials; ++trial) {
    if (find_mismatch(expected_, run_nudged(trial).kept_rows(), leniency)) {
      return Inconclusive{"the order in which REAL values are added decides more than last digits", first_sum_};
    }
  }
  return std::nullopt;
}

}  // namespace reweave::props
