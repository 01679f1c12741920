#include "props/oracle/contract/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <ranges>

#include "props/choice/choices.h"
#include "props/oracle/contract/sql_function.h"
#include "props/oracle/matching.h"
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

std::vector<Value> sorted_column(const Answer& answer, std::size_t column) {
  std::vector<Value> values;
  values.reserve(answer.rows.size());
  for (std::size_t row = 0; row < answer.rows.size(); ++row) values.push_back(answer.at(row, column));
  std::ranges::sort(values);
  return values;
}

/// If a column has moved, allows for how far it did, but never for more than a sum can.
void allow_for_movement(const std::vector<Value>& before, const std::vector<Value>& after, const Tolerance& of_sums,
                        std::optional<Tolerance>& tolerance) {
  // One sum that cancels to nearly nothing makes the relative bound enormous.
  constexpr double largest_relative = 1e-9;
  if (before == after) return;
  if (!tolerance) tolerance.emplace();
  tolerance->relative = std::min(of_sums.relative, largest_relative);
  for (const auto& [old_value, new_value] : std::views::zip(before, after)) {
    const auto* a = std::get_if<double>(&old_value);
    const auto* b = std::get_if<double>(&new_value);
    if (a == nullptr || b == nullptr || before.size() != after.size()) continue;
    tolerance->absolute = std::max(tolerance->absolute, std::min(of_sums.absolute, tolerated_sums * std::abs(*a - *b)));
  }
}

/// Whether what looked like a call, and is followed by `rest`, is a name and its columns in a WITH clause.
bool defines_table(Tokens rest) {
  return rest.size() > 1 && rest[0].is("as") && rest[1].is_any({"(", "not", "materialized"});
}

}  // namespace

RoundingStudy::RoundingStudy(Connection connection, const KeyedQuery& query, Tokens tokens, const Answer* answer)
    : connection_(std::move(connection)),
      query_(query),
      expected_(answer != nullptr ? *answer : lowest_),
      tolerances_(query.width()) {
  std::vector<Edit> edits;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto call = call_at(tokens, i);
    if (!call || !call->calls_any({"sum", "total", "avg"}) || defines_table(tokens.subspan(i + call->whole.size())))
      continue;
    if (edits.empty()) first_sum_ = text_of(call->whole);
    edits.push_back({tokens.subspan(i, 1), "reweave_" + tokens[i].key});
  }
  if (edits.empty()) return;
  nudged_sql_ = edited(tokens, std::move(edits));
  if (answer == nullptr) lowest_ = run_nudged(1);

  // Moving all sums one way leaves their ratios still, so a random trial is needed too.
  for (const std::uint64_t trial : {0U, 2U}) {
    const Answer nudged = run_nudged(trial);
    if (of_sums_.absolute == 0 || std::isinf(of_sums_.absolute)) return;
    for (auto [column, tolerance] : std::views::enumerate(tolerances_)) {
      allow_for_movement(sorted_column(expected_, column), sorted_column(nudged, column), of_sums_, tolerance);
    }
  }
}

Answer RoundingStudy::run_nudged(std::uint64_t trial) {
  Nudge nudge{trial, of_sums_};
  const LentFunction sums[] = {{connection_, "reweave_sum", std::type_identity<NudgedSum<SumKind::sum>>(), nudge},
                               {connection_, "reweave_total", std::type_identity<NudgedSum<SumKind::total>>(), nudge},
                               {connection_, "reweave_avg", std::type_identity<NudgedSum<SumKind::avg>>(), nudge}};
  return query_.read(nudged_sql_);
}

void RoundingStudy::allow_last_digits(Contract& contract) const {
  for (auto [freedom, tolerance] : std::views::zip(contract.columns, tolerances_)) {
    freedom.rounding = tolerance;
    // A pool holds SQLite's own last digits.
    if (tolerance && freedom.kind == Freedom::Kind::picked) freedom.kind = Freedom::Kind::unknown;
  }
}

void RoundingStudy::allow_wider_effects(Contract& contract) {
  if (std::isinf(of_sums_.absolute)) contract.rows = {"a REAL sum may overflow", first_sum_};
  const Inconclusive cause{"the order in which REAL values are added decides more than last digits", first_sum_};
  for (std::uint64_t trial = 0; trial < nudge_trials && of_sums_.absolute > 0 && !contract.rows; ++trial) {
    const Answer nudged = run_nudged(trial);
    const auto differs = [&] {
      return std::holds_alternative<Mismatch>(match(expected_, nudged.kept_rows(), contract));
    };
    if (!differs()) continue;
    for (auto [column, freedom] : std::views::enumerate(contract.columns)) {
      const Tolerance tolerance = freedom.rounding.value_or(Tolerance{});
      const bool is_close = std::ranges::equal(sorted_column(expected_, column), sorted_column(nudged, column),
                                               [&](const Value& a, const Value& b) { return tolerance.allows(a, b); });
      if (!is_close) freedom = {Freedom::Kind::unknown, cause};
    }
    if (nudged.rows.size() != expected_.rows.size() || differs()) contract.rows = cause;
  }
}

}  // namespace reweave::props
