#pragma once

#include <reweave/sim/strategy.h>
#include <reweave/sync/backend.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace reweave::sim {

class Fiber;

/// The part of a task that strategies do not see.
struct TaskRecord {
  Fiber* fiber = nullptr;
  std::unique_ptr<sync::detail::Entry> entry;  ///< Until it starts.
  TaskId joiner = no_task;
  std::uint32_t children = 0;  ///< Threads and objects, for their keys.
  std::uint32_t last_idle_step = 0;
  bool released = false;  ///< From a pause: it now waits for nothing but its mutex.
};

/// The tasks that need only one mutex to run. Unlike a TaskSet, it takes memory only for its members.
class Contenders {
 public:
  [[gnu::always_inline]] void add(TaskId task) {
    task < TaskSet::word_bits ? void(word_ |= std::uint64_t{1} << task) : rest_.push_back(task);
  }
  void remove(TaskId task) {
    task < TaskSet::word_bits ? void(word_ &= ~(std::uint64_t{1} << task)) : void(std::erase(rest_, task));
  }
  void clear() {
    word_ = 0;
    rest_.clear();
  }

  void insert_into(TaskSet& set) const {
    set.insert_word(word_);
    for (const TaskId task : rest_) set.insert(task);
  }
  void erase_from(TaskSet& set) const {
    set.erase_word(word_);
    for (const TaskId task : rest_) set.erase(task);
  }

  TaskSet::Iterator begin() const { return {word_, rest_.data()}; }
  TaskSet::Iterator end() const { return {0, rest_.data() + rest_.size()}; }

 private:
  std::uint64_t word_ = 0;
  std::vector<TaskId> rest_;
};

/// The part of an object that strategies do not see.
struct ObjectRecord {
  static constexpr std::uint32_t unused = ~0U;

  std::uint32_t ordinal = unused;  ///< For Step::object.
  std::uint64_t seen_at = 0;       ///< The count of changes at an atomic's last operation.
  Contenders contenders;
  std::vector<TaskId> waiters;  ///< Those who await a notification.
  std::vector<TaskId> readers;  ///< Those who share this mutex.
  Name name;
  Site declared{nullptr, 0};
};

/// From `step` on, `task` goes by `name`.
struct Naming {
  std::uint32_t step = 0;
  TaskId task = 0;
  Name name;
};

/// All that is known of a run. Its vectors keep their memory for the next, and may move whenever a task switches out.
struct World : RunState {
  static constexpr std::size_t max_captions = 100'000;

  std::vector<TaskRecord> task_records;
  std::vector<ObjectRecord> object_records;                 ///< At least as many as `objects`.
  std::vector<Site> sites{max_captions, Site(nullptr, 0)};  ///< Of the first steps.
  std::vector<Naming> namings;
};

}  // namespace reweave::sim
