#include "props/harness/checkers/resources.h"

#include <format>

#include "props/harness/checkers/window_reach.h"

namespace reweave::props {
namespace {

bool has_memory_share(const engine::Operation& operation) {
  return std::holds_alternative<engine::Sort>(operation) || std::holds_alternative<engine::HashJoin>(operation) ||
         std::holds_alternative<engine::HashAggregate>(operation) || std::holds_alternative<engine::Window>(operation);
}

}  // namespace

MemoryChecker::MemoryChecker(Audit& audit) : Checker(audit), holders_(plan_.plan().node_count) {
  for_each_node(plan_.plan().root, [&](const engine::PlanNode& node) {
    if (!has_memory_share(node.operation)) return;
    for (const engine::PlanNode& input : node.inputs) holders_[input.id] = node.id;
  });
}

void MemoryChecker::note_input(Usage& usage, const engine::Batch& input) {
  // Text that lies in a table costs nothing to hold at first, but does once it has been spilled and read back.
  std::uint64_t widest = 0;
  for (const engine::Vector& column : input.columns) {
    std::size_t longest = 0;
    const bool is_numeric = column.type() == engine::Type::integer || column.type() == engine::Type::real;
    for (std::uint32_t row = 0; !is_numeric && row < input.rows; ++row) {
      if (const engine::Datum datum = column.at(row); datum.has_bytes())
        longest = std::max(longest, datum.bytes().size());
    }
    widest += sizeof(engine::Datum) + longest;
  }
  usage.widest_row = std::max(usage.widest_row, widest);
  usage.rows_read += input.rows;
}

void MemoryChecker::on_memory(engine::TaskId task, engine::NodeId node, std::uint64_t bytes) {
  // Buffers grow by doubling, and the least that an operator can work with is a few batches and their bookkeeping.
  constexpr std::uint64_t spare_batches = 8;
  constexpr std::uint64_t bookkeeping_for_a_row = 128;
  constexpr std::uint64_t fixed_bookkeeping = 32 << 10;
  Usage& usage = usage_.at(node, task);
  usage.bytes = bytes;
  const std::uint64_t share = plan_.memory_share(task.branch);
  const engine::Operation& operation = plan_.node(node).operation;
  const auto* window = std::get_if<engine::Window>(&operation);
  const std::uint64_t spare_rows = spare_batches * plan_.settings().batch_rows +
                                   (window != nullptr ? most_window_states(*window, usage.rows_read) : 0);
  const std::uint64_t least = fixed_bookkeeping + spare_rows * (usage.widest_row + bookkeeping_for_a_row);
  if (bytes <= least || (bytes - least) / 2 <= share || !has_memory_share(operation)) return;
  audit_.report(FailureKind::memory_bound, node, "an operator holds far more memory than its share",
                std::format("{} holds {} bytes, with a share of {}", to_string(task), bytes, share));
}

void MemoryChecker::finish_run(Ending ending) {
  if (ending == Ending::abandoned) return;
  for (engine::NodeId node = 0; node < plan_.plan().node_count; ++node) {
    for (const Usage& usage : usage_.of(node)) {
      if (usage.bytes == 0) continue;
      audit_.report(FailureKind::left_behind, node, "an operator kept memory after its query ended",
                    std::format("{} bytes", usage.bytes));
    }
  }
}

void ThreadChecker::start_run() {
  lives_.reset();
  std::ranges::fill(busy_, 0);
}

void ThreadChecker::check_start(engine::TaskId task, const engine::Event& event) {
  const auto thread = static_cast<std::size_t>(event.first);
  const auto report = [&](std::string_view rule) {
    audit_.report(FailureKind::thread_bound, event.node, rule,
                  std::format("{} started on thread {}, with {} reserved", to_string(task), thread, busy_.size()));
  };
  Life& life = life_of(task, event);
  if (thread >= busy_.size()) return report("a task runs outside the query's reservation");
  if (life.thread) return report("a task started twice");
  if (busy_[thread] != 0) return report("two tasks run on one thread");
  busy_[thread] = 1;
  life.thread = thread;
}

void ThreadChecker::note_exit(engine::TaskId task, const engine::Event& event) {
  Life& life = life_of(task, event);
  life.exited = true;
  if (life.thread) busy_[*life.thread] = 0;
}

void ThreadChecker::finish_run(Ending ending) {
  if (ending == Ending::abandoned) return;
  for (engine::BranchId branch = 1; branch < plan_.branches().size(); ++branch) {
    const engine::Branch& layout = plan_.branches()[branch];
    const std::span<const Life> lives = lives_.of(layout.root->id);
    for (std::uint32_t worker = 0; worker < lives.size(); ++worker) {
      if (!lives[worker].thread || lives[worker].exited) continue;
      audit_.report(FailureKind::left_behind, layout.exchange->id, "a task had not exited when its query ended",
                    to_string(engine::TaskId{branch, worker}));
    }
  }
}

void StopChecker::start_run() {
  for (std::atomic<bool>& told : told_to_stop_) told.store(false, std::memory_order_relaxed);
  late_rows_.reset();
}

void StopChecker::on_cancel() {
  for (engine::BranchId branch = 0; branch < plan_.branches().size(); ++branch) tell_to_stop(branch);
}

void StopChecker::note_late_rows(engine::TaskId task, const engine::PlanNode& node, std::uint32_t rows) {
  // The engine looks every 32 batches.
  constexpr std::uint64_t most_late_batches = 40;
  std::uint64_t& late = late_rows_.at(plan_.branches()[task.branch].root->id, task);
  late += rows;
  if (late <= most_late_batches * plan_.settings().batch_rows) return;
  audit_.report(FailureKind::left_behind, node.id, "a task went on working after it was told to stop",
                std::format("the operators of {} have output {} rows since", to_string(task), late));
}

}  // namespace reweave::props
