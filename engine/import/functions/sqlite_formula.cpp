#include "engine/import/functions/sqlite_formula.h"

#include <sqlite3.h>

#include <array>
#include <list>
#include <utility>
#include <vector>

#include "engine/import/functions/calculator.h"

namespace reweave::engine {
namespace {

/// The process's calculators. Opening one costs as much as a hundred calls, so they are kept.
///
/// No scheduler needs to see the lock. Like the allocator's, it is never held across a wait, and which calculator a
/// caller gets changes no result.
class CalculatorPool {
 public:
  /// It is never destroyed, since a thread may still be computing when the process exits.
  static CalculatorPool& instance() {
    static auto* const pool = new CalculatorPool;
    return *pool;
  }

  Calculator* lend(Encoding encoding) {
    const Lock lock(mutex_);
    std::vector<Calculator*>& idle = idle_[std::to_underlying(encoding)];
    if (idle.empty()) {
      idle.reserve(all_.size() + 1);  // So that `take_back` cannot fail.
      return &all_.emplace_back(encoding);
    }
    Calculator* calculator = idle.back();
    idle.pop_back();
    return calculator;
  }

  void take_back(Calculator* calculator) {
    const Lock lock(mutex_);
    idle_[std::to_underlying(calculator->encoding())].push_back(calculator);
  }

 private:
  class Lock {
   public:
    explicit Lock(sqlite3_mutex* mutex) : held_(mutex, sqlite3_mutex_leave) { sqlite3_mutex_enter(mutex); }

   private:
    std::unique_ptr<sqlite3_mutex, decltype(&sqlite3_mutex_leave)> held_;
  };

  sqlite3_mutex* mutex_ = sqlite3_mutex_alloc(SQLITE_MUTEX_FAST);
  std::list<Calculator> all_;
  std::array<std::vector<Calculator*>, encoding_names.size()> idle_;
};

}  // namespace

void SqliteFormula::GiveBack::operator()(Calculator* calculator) const {
  CalculatorPool::instance().take_back(calculator);
}

SqliteFormula::SqliteFormula(std::string_view sql, Encoding encoding)
    : calculator_(CalculatorPool::instance().lend(encoding)), statement_(calculator_->statement_of(sql)) {}

Datum SqliteFormula::compute(std::span<const Datum> arguments) {
  calculator_->compute(statement_, arguments, result_);
  return result_.datum();
}

}  // namespace reweave::engine
