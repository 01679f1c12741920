#pragma once

#include <reweave/sync.h>

#include <cstdint>
#include <string>
#include <vector>

#include "engine/plan/branches.h"
#include "engine/plan/settings.h"

namespace reweave::engine {

/// One worker's run of one branch.
struct TaskId {
  BranchId branch = 0;
  std::uint32_t worker = 0;

  friend auto operator<=>(const TaskId&, const TaskId&) = default;
};

inline constexpr TaskId thread_zero{};

/// "thread zero", or "branch 2 worker 1".
sync::Name name_of(TaskId task);
std::string to_string(TaskId task);

/// The tasks on one side of an exchange.
struct TaskGroup {
  BranchId branch = 0;
  std::uint32_t size = 1;

  TaskId operator[](std::uint32_t worker) const { return {branch, worker}; }
};

/// Some of a branch's workers.
class WorkerSet {
 public:
  void insert(std::uint32_t worker) { bits_ |= std::uint64_t{1} << worker; }
  bool contains(std::uint32_t worker) const { return ((bits_ >> worker) & 1) != 0; }
  bool empty() const { return bits_ == 0; }

  /// Whether it holds every worker of `group`.
  bool covers(const TaskGroup& group) const { return bits_ == UINT64_MAX >> (max_dop - group.size); }

  /// The tasks of `group` that it does not hold.
  std::vector<TaskId> missing_from(const TaskGroup& group) const;

 private:
  static_assert(max_dop == 64);
  std::uint64_t bits_ = 0;
};

/// Thrown through a task's operators when nobody wants its rows any more. It is not an error.
struct TaskStopped {};

}  // namespace reweave::engine
