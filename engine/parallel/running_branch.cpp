#include "engine/parallel/running_branch.h"

namespace reweave::engine {

RunningBranch::RunningBranch(const ExchangeShape& shape, bool follows_build, Monitor& monitor, Crew& crew,
                             OverflowStore& overflow)
    : monitor_(monitor), crew_(crew), channel_(shape, monitor, overflow), follows_build_(follows_build) {}

void RunningBranch::set_leading_input(RunningBranch& input) {
  leading_input_ = &input;
  input.opens_before_consumers_ = true;
}

void RunningBranch::open_for(std::uint32_t consumer) {
  if (opens_before_consumers_) return;
  const TaskId self = shape().consumers[consumer];
  auto lock = monitor_.lock();
  note_arrival(consumer);
  if (starter_) {
    monitor_.wait(lock, self, wait_for(WaitKind::open));
    return;
  }
  monitor_.throw_if_interrupted(self.branch);
  claim(self);
  if (follows_build_) monitor_.wait(lock, self, wait_for(WaitKind::build));
  start(lock);
}

void RunningBranch::claim(TaskId starter) {
  starter_ = starter;
  for (std::uint32_t worker = 0; worker < shape().producers.size; ++worker) {
    monitor_.announce(shape().producers[worker], wait_for(WaitKind::start));
  }
  if (leading_input_ != nullptr) leading_input_->claim(starter);
}

void RunningBranch::start(Monitor::Lock& lock) {
  if (leading_input_ != nullptr) leading_input_->start(lock);
  for (std::uint32_t worker = 0; worker < shape().producers.size; ++worker)
    crew_.launch(lock, shape().producers[worker]);
  monitor_.wait(lock, *starter_, wait_for(WaitKind::open));
}

void RunningBranch::close_for(std::uint32_t consumer) {
  auto lock = monitor_.lock();
  channel_.close(lock, consumer);
  note_arrival(consumer);
  if (starter_ && channel_.is_closed_by_all(lock)) {
    sync::probe("exchange: closed early by every consumer");
    monitor_.wait(lock, shape().consumers[consumer], wait_for(WaitKind::exit));
  }
}

void RunningBranch::note_arrival(std::uint32_t consumer) {
  arrived_.insert(consumer);
  if (starter_) monitor_.wake_if_over(*starter_);
}

void RunningBranch::report_open(std::uint32_t producer) {
  const auto lock = monitor_.lock();
  opened_.insert(producer);
  if (!opened_.covers(shape().producers)) return;
  monitor_.wake_if_over(*starter_);
  monitor_.wake_if_over(shape().consumers);
}

void RunningBranch::report_exit(const Monitor::Lock& lock, std::uint32_t producer) {
  monitor_.emit(shape().producers[producer], {EventKind::exit, shape().node});
  channel_.finish(lock, producer);
}

bool RunningBranch::is_over(TaskId /*waiter*/, const Wait& wait) const {
  if (wait.kind == WaitKind::build) return arrived_.covers(shape().consumers);
  return (wait.kind == WaitKind::open ? opened_ : channel_.finished()).covers(shape().producers);
}

std::vector<TaskId> RunningBranch::blockers(TaskId /*waiter*/, const Wait& wait) const {
  if (wait.kind == WaitKind::start) return {*starter_};
  if (wait.kind == WaitKind::build) return arrived_.missing_from(shape().consumers);
  return (wait.kind == WaitKind::open ? opened_ : channel_.finished()).missing_from(shape().producers);
}

std::string RunningBranch::describe(const WaitEdge& /*edge*/) const { return shape().name(); }

}  // namespace reweave::engine
