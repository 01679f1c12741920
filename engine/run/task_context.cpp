#include "engine/run/task_context.h"

#include <algorithm>
#include <utility>

#include "engine/parallel/consumer.h"
#include "engine/parallel/costs.h"
#include "engine/run/query_context.h"

namespace reweave::engine {
namespace {

/// Charges for an operator's output, and shows it to the observer.
class MeteredOperator final : public Operator {
 public:
  MeteredOperator(OperatorPtr inner, const PlanNode& node, TaskContext& context, TaskId task, Observer* observer)
      : inner_(std::move(inner)), node_(node), context_(context), task_(task), observer_(observer) {}

  void open() override {
    if (observer_ != nullptr) observer_->on_open(task_, node_);
    inner_->open();
  }

  std::optional<Batch> next() override {
    std::optional<Batch> batch = inner_->next();
    if (observer_ != nullptr) {
      batch ? observer_->on_batch(task_, node_, *batch) : observer_->on_end(task_, node_);
    }
    if (batch) context_.charge(batch->rows);
    return batch;
  }

  void skip_rows_after(const SortKey& key, const Datum& last) override { inner_->skip_rows_after(key, last); }

  void close() override { inner_->close(); }

 private:
  OperatorPtr inner_;
  const PlanNode& node_;
  TaskContext& context_;
  TaskId task_;
  Observer* observer_;
};

/// Reports a file's writes, and lets virtual time pass for its bytes.
class MeteredSpillFile final : public SpillFile {
 public:
  MeteredSpillFile(std::unique_ptr<SpillFile> inner, NodeId node, TaskId task, Observer* observer)
      : inner_(std::move(inner)), node_(node), task_(task), observer_(observer) {}

  std::uint64_t append(std::string_view bytes) override {
    const std::uint64_t offset = inner_->append(bytes);
    emit(observer_, task_, {EventKind::spill, node_, std::ssize(bytes)});
    sync::spend(virtual_cost::spilled_byte * std::ssize(bytes));
    return offset;
  }

  std::string read(std::uint64_t offset, std::size_t size) override {
    sync::spend(virtual_cost::spilled_byte * static_cast<std::int64_t>(size));
    return inner_->read(offset, size);
  }

 private:
  std::unique_ptr<SpillFile> inner_;
  NodeId node_;
  TaskId task_;
  Observer* observer_;
};

}  // namespace

TaskContext::TaskContext(QueryContext& query, TaskId task)
    : query_(query), settings_(query.prepared().settings()), task_(task) {}

TaskContext::~TaskContext() {
  if (Observer* observer = query_.observer()) observer->on_work(task_, rows_charged_);
}

TaskContext::OperatorState& TaskContext::state_of(NodeId node) {
  if (operators_.empty()) operators_.resize(query_.prepared().plan().node_count);
  return operators_[node];
}

OperatorPtr TaskContext::instantiate(const PlanNode& node) {
  const auto* exchange = std::get_if<Exchange>(&node.operation);
  OperatorPtr inner = exchange == nullptr
                          ? make_operator(node, *this)
                          : make_consumer(*exchange, query_.branch(query_.prepared().branches().producer_of(node)),
                                          task_.worker, settings_.batch_rows);
  return std::make_unique<MeteredOperator>(std::move(inner), node, *this, task_, query_.observer());
}

std::span<Value> TaskContext::parameters() {
  parameters_.resize(query_.prepared().plan().parameter_count);
  return parameters_;
}

std::optional<PageRange> TaskContext::next_grant(NodeId scan, PageRange all) {
  const std::optional<PageRange> pages = query_.supplier(scan).next(all, settings_.grant_pages, settings_.dop);
  if (pages) emit(query_.observer(), task_, {EventKind::grant, scan, pages->first, pages->end});
  return pages;
}

void TaskContext::read_pages(NodeId scan, PageRange pages) { query_.environment().read_pages(task_, scan, pages); }

void TaskContext::charge(std::uint64_t rows) {
  sync::spend(virtual_cost::row * static_cast<std::int64_t>(rows));
  // Counted in batches, so that a small case with small batches is interrupted here too.
  constexpr std::uint64_t batches_between_checks = 32;
  rows_charged_ += std::max<std::uint64_t>(rows, 1);
  if (rows_charged_ - rows_at_check_ < batches_between_checks * settings_.batch_rows) return;
  rows_at_check_ = rows_charged_;
  Monitor& monitor = query_.monitor();
  if (!monitor.needs_attention(task_.branch)) return;
  sync::probe("task: interrupted while computing");
  const auto lock = monitor.lock();
  monitor.throw_if_interrupted(task_.branch);
}

void TaskContext::report_build(NodeId join, std::shared_ptr<const Bitmap> bitmap) {
  // A worker that closes without building has none, and must not allocate on its way out.
  if (!bitmap) return;
  if (SharedBitmap* shared = query_.shared_bitmap(join)) shared->contribute(task_.worker, bitmap);
  state_of(join).bitmap = std::move(bitmap);
}

std::shared_ptr<const Bitmap> TaskContext::bitmap_of(NodeId join) {
  // With no exchange between them, a scan's rows meet only this worker's hash table.
  const bool same_branch = query_.prepared().branches().branch_of(join) == task_.branch;
  return same_branch ? state_of(join).bitmap : query_.shared_bitmap(join)->united();
}

std::uint64_t TaskContext::memory_share() const { return query_.prepared().memory_share(task_.branch); }

void TaskContext::report_memory(NodeId node, std::uint64_t bytes) {
  const std::uint64_t before = std::exchange(state_of(node).memory, bytes);
  if (bytes == before) return;
  if (Observer* observer = query_.observer()) observer->on_memory(task_, node, bytes);
  if (bytes > before) query_.environment().take_memory(task_, node, bytes - before);
}

std::unique_ptr<SpillFile> TaskContext::create_spill_file(NodeId node) {
  return std::make_unique<MeteredSpillFile>(query_.environment().create_spill_file(), node, task_, query_.observer());
}

void TaskContext::probe(const char* label) { sync::probe(label); }

}  // namespace reweave::engine
