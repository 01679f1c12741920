#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/parallel/channel.h"
#include "engine/parallel/crew.h"

namespace reweave::engine {

/// The producers of one exchange, from their start to their exit.
///
/// The count of reserved threads rests on the order that this keeps. A branch starts after its leading input has
/// opened. One on a probe side starts after every consumer has closed its build side. And the last consumer to close
/// waits for the producers to exit, so that their threads are free for what comes next.
class RunningBranch final : Waitable {
 public:
  RunningBranch(const ExchangeShape& shape, bool follows_build, Monitor& monitor, Crew& crew, OverflowStore& overflow);

  /// `input` is started by whoever starts this branch.
  void set_leading_input(RunningBranch& input);

  Channel& channel() { return channel_; }
  const Channel& channel() const { return channel_; }

  /// Returns once every producer has opened. The first consumer to come starts them.
  void open_for(std::uint32_t consumer);

  /// For a consumer that leaves before the end of the stream, whether it opened or not. Never throws.
  void close_for(std::uint32_t consumer);

  void report_open(std::uint32_t producer);
  void report_exit(const Monitor::Lock& lock, std::uint32_t producer);

 private:
  bool is_over(TaskId waiter, const Wait& wait) const override;
  std::vector<TaskId> blockers(TaskId waiter, const Wait& wait) const override;
  std::string describe(const WaitEdge& edge) const override;

  const ExchangeShape& shape() const { return channel_.shape(); }
  Wait wait_for(WaitKind kind) const { return {this, kind, shape().node}; }
  void note_arrival(std::uint32_t consumer);
  void claim(TaskId starter);
  void start(Monitor::Lock& lock);

  Monitor& monitor_;
  Crew& crew_;
  Channel channel_;
  RunningBranch* leading_input_ = nullptr;
  bool follows_build_;
  bool opens_before_consumers_ = false;
  std::optional<TaskId> starter_;
  /// Consumers that have opened or closed this exchange, and so are done with any build side that comes before it.
  WorkerSet arrived_;
  WorkerSet opened_;
};

}  // namespace reweave::engine
