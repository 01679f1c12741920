#pragma once

#include <memory>
#include <vector>

#include "engine/parallel/crew.h"
#include "engine/parallel/monitor.h"
#include "engine/parallel/overflow_store.h"
#include "engine/parallel/page_supplier.h"
#include "engine/parallel/running_branch.h"
#include "engine/parallel/shared_bitmap.h"
#include "engine/run/environment.h"
#include "engine/run/prepared_plan.h"

namespace reweave::engine {

/// All that the tasks of one query share: its threads, exchanges, page suppliers, bitmaps and first error.
/// Call `finish` before destroying it.
class QueryContext final : TaskRunner {
 public:
  /// `observer` may be null.
  QueryContext(const PreparedPlan& prepared, std::unique_ptr<Reservation> reservation, Environment& environment,
               Observer* observer);

  const PreparedPlan& prepared() const { return prepared_; }
  Environment& environment() { return environment_; }
  Observer* observer() { return observer_; }
  Monitor& monitor() { return monitor_; }

  RunningBranch& branch(BranchId id) { return branches_[id - 1]; }
  PageSupplier& supplier(NodeId scan) { return suppliers_[scan]; }

  /// Null if no other branch tests this join's bitmap.
  SharedBitmap* shared_bitmap(NodeId join);

  /// Waits for the reserved threads, or throws `cancelled`.
  void acquire_threads();

  /// Any thread may call it.
  void cancel();

  /// Makes the exception being handled the query's error, unless it has one.
  void fail_with_current_exception();

  /// On thread zero, once its operators are closed. No task, thread or file of the query remains afterwards.
  /// Returns the first error.
  std::optional<Error> finish();

  /// After `finish`.
  std::uint32_t used_threads() const { return crew_.used_threads(); }

 private:
  void run(TaskId task, std::uint32_t thread) override;
  void on_exit(const Monitor::Lock& lock, TaskId task) override;

  const PreparedPlan& prepared_;
  Environment& environment_;
  Observer* observer_;
  Monitor monitor_;
  OverflowStore overflow_;
  /// Null once the query has finished. The monitor's lock guards it against `cancel`.
  std::unique_ptr<Reservation> reservation_;
  Crew crew_;
  std::vector<RunningBranch> branches_;
  std::vector<PageSupplier> suppliers_;
  std::vector<SharedBitmap> bitmaps_;
};

}  // namespace reweave::engine
