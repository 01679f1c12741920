#include "engine/run/query_context.h"

#include <algorithm>

#include "engine/parallel/exception.h"
#include "engine/parallel/producer.h"
#include "engine/run/task_context.h"

namespace reweave::engine {

QueryContext::QueryContext(const PreparedPlan& prepared, std::unique_ptr<Reservation> reservation,
                           Environment& environment, Observer* observer)
    : prepared_(prepared),
      environment_(environment),
      observer_(observer),
      monitor_(prepared.branches().size(), prepared.dop(),
               prepared.settings().exchange_spill ? StallPolicy::overflow : StallPolicy::fail, observer),
      overflow_(prepared.overflow_grant(), [&environment] { return environment.create_spill_file(); }),
      reservation_(std::move(reservation)),
      crew_(monitor_, *this, *reservation_, prepared.reserved_threads(), prepared.task_count()),
      suppliers_(prepared.plan().node_count),
      bitmaps_(prepared.shared_bitmaps().size()) {
  const Branches& all = prepared.branches();
  branches_.reserve(all.size() - 1);
  for (BranchId id = 1; id < all.size(); ++id) {
    branches_.emplace_back(prepared.exchange_of(id), all[id].follows_build, monitor_, crew_, overflow_);
  }
  for (BranchId id = 1; id < all.size(); ++id) {
    if (all[id].leading_input) branch(id).set_leading_input(branch(*all[id].leading_input));
  }
}

SharedBitmap* QueryContext::shared_bitmap(NodeId join) {
  const std::vector<NodeId>& joins = prepared_.shared_bitmaps();
  const auto found = std::ranges::find(joins, join);
  return found == joins.end() ? nullptr : &bitmaps_[static_cast<std::size_t>(found - joins.begin())];
}

void QueryContext::acquire_threads() {
  if (reservation_->acquire() && !monitor_.needs_attention(thread_zero.branch)) return;
  const auto lock = monitor_.lock();
  monitor_.throw_if_interrupted(thread_zero.branch);
}

void QueryContext::cancel() {
  const auto lock = monitor_.lock();
  if (!reservation_) return;
  monitor_.fail(Error(ErrorKind::cancelled, "the query was cancelled"));
  reservation_->abandon();
}

void QueryContext::fail_with_current_exception() {
  const Error error = current_exception_as_error();
  const auto lock = monitor_.lock();
  monitor_.fail(error);
}

std::optional<Error> QueryContext::finish() {
  auto lock = monitor_.lock();
  crew_.dismiss(lock);
  const auto holds_packets = [&](const RunningBranch& running) { return running.channel().packets_waiting(lock) > 0; };
  if (std::ranges::any_of(branches_, holds_packets)) {
    monitor_.fail(Error(ErrorKind::internal, "internal error: a packet outlived its query"));
  }
  overflow_.close_file();
  std::optional<Error> error = monitor_.error();
  const std::unique_ptr<Reservation> joined_on_return = std::move(reservation_);
  lock.unlock();
  return error;
}

void QueryContext::run(TaskId task, std::uint32_t thread) {
  const Branch& layout = prepared_.branches()[task.branch];
  RunningBranch& running = branch(task.branch);
  emit(observer_, task, {EventKind::start, layout.exchange->id, thread});
  TaskContext context(*this, task);
  OperatorPtr root;
  try {
    root = context.instantiate(*layout.root);
    Producer producer(std::get<Exchange>(layout.exchange->operation), running.channel(), task.worker,
                      prepared_.settings().packet_rows);
    root->open();
    running.report_open(task.worker);
    while (std::optional<Batch> batch = root->next()) {
      context.charge(batch->rows);
      producer.push(std::move(*batch));
    }
    producer.flush();
  } catch (const TaskStopped&) {
    sync::probe("task: stopped early");
  } catch (const std::exception&) {
    fail_with_current_exception();
  }
  if (root) root->close();
}

void QueryContext::on_exit(const Monitor::Lock& lock, TaskId task) {
  branch(task.branch).report_exit(lock, task.worker);
}

}  // namespace reweave::engine
