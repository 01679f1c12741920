#include "props/harness/run/fault_injector.h"

#include <reweave/sim/run.h>
#include <reweave/sync.h>

#include <chrono>

namespace reweave::props {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

[[noreturn]] void throw_fault(FaultKind kind, const char* message) { throw engine::Error(*error_of(kind), message); }

}  // namespace

std::optional<engine::ErrorKind> error_of(FaultKind kind) {
  switch (kind) {
    case FaultKind::cancel:
    case FaultKind::queued_cancel:
      return engine::ErrorKind::cancelled;
    case FaultKind::failed_read:
    case FaultKind::failed_spill:
    case FaultKind::full_spill:
      return engine::ErrorKind::io;
    case FaultKind::refused_memory:
      return engine::ErrorKind::out_of_memory;
    case FaultKind::early_close:
    case FaultKind::slow_read:
    case FaultKind::busy_pool:
      break;
  }
  return std::nullopt;
}

class FaultInjector::MemoryFile final : public engine::SpillFile {
 public:
  explicit MemoryFile(FaultInjector& injector) : injector_(injector) { injector_.open_files_.fetch_add(1, relaxed); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() override { injector_.open_files_.fetch_sub(1, relaxed); }

  std::uint64_t append(std::string_view bytes) override {
    injector_.use_file();
    constexpr FaultKind full = FaultKind::full_spill;
    if (injector_.strikes(full, engine::thread_zero) || injector_.lingers(full, engine::thread_zero)) {
      throw_fault(full, "cannot write a spill file: no space left (an injected fault)");
    }
    contents_ += bytes;
    return contents_.size() - bytes.size();
  }

  std::string read(std::uint64_t offset, std::size_t size) override {
    injector_.use_file();
    engine::ensure(offset <= contents_.size() && size <= contents_.size() - offset,
                   "a read lies within its spill file");
    return contents_.substr(offset, size);
  }

 private:
  FaultInjector& injector_;
  std::string contents_;
};

FaultInjector::FaultInjector(const engine::PreparedPlan& plan)
    : dop_(plan.dop()), chances_(std::size_t{plan.branches().size()} * dop_) {}

void FaultInjector::start_run(const std::optional<Fault>& fault) {
  fault_ = fault;
  for (auto& chances : chances_) chances.store(0, relaxed);
  victim_.store(nobody, relaxed);
  open_files_.store(0, relaxed);
  events_.store(0, relaxed);
  ended_ = false;
}

void FaultInjector::count_event() {
  const std::uint64_t count = events_.fetch_add(1, relaxed) + 1;
  if (fault_ != Fault{FaultKind::cancel, FromStep{count}}) return;
  const std::lock_guard lock(mutex_);
  changed_.notify_one();
}

bool FaultInjector::needs_canceller() const {
  return (fault_ && fault_->kind == FaultKind::cancel) || lingers(FaultKind::queued_cancel, engine::thread_zero);
}

bool FaultInjector::await_cancel() {
  if (fault_->kind == FaultKind::queued_cancel) return true;
  if (const auto* from = std::get_if<FromStep>(&fault_->when)) {
    if (sync::is_simulated()) return sim::await_step(from->step) && strike({});
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ended_ || events() >= from->step; });
    if (ended_) return false;
  }
  return strike({});
}

void FaultInjector::end_run() {
  if (sync::is_simulated()) return;
  const std::lock_guard lock(mutex_);
  ended_ = true;
  changed_.notify_one();
}

std::optional<Fault> FaultInjector::struck() const {
  if (victim_.load(relaxed) == nobody) return std::nullopt;
  // Waiting for its step is itself a step, so a cancel has to keep its form if the schedule is to fit.
  return fault_->kind == FaultKind::cancel ? *fault_ : Fault{fault_->kind, place_};
}

std::vector<FaultKind> FaultInjector::possible_faults() const {
  std::vector<FaultKind> kinds;
  for (unsigned kind = 0; kind < fault_kind_names.size(); ++kind) {
    if (((possible_.load(relaxed) >> kind) & 1U) != 0) kinds.push_back(static_cast<FaultKind>(kind));
  }
  return kinds;
}

bool FaultInjector::strikes(FaultKind kind, engine::TaskId task) {
  const std::uint32_t bit = 1U << static_cast<unsigned>(kind);
  if ((possible_.load(relaxed) & bit) == 0) possible_.fetch_or(bit, relaxed);
  if (!fault_ || fault_->kind != kind) return false;
  const AtChance place{task, chances_[index_of(task)].fetch_add(1, relaxed)};
  if (const auto* at = std::get_if<AtChance>(&fault_->when)) return *at == place && strike(place);
  if (strikes_on_arrival(kind)) return strike(place);
  const std::uint64_t now = sync::is_simulated() ? sim::current_schedule()->steps.size() : events();
  return now >= std::get<FromStep>(fault_->when).step && strike(place);
}

bool FaultInjector::strike(AtChance place) {
  std::size_t expected = nobody;
  if (!victim_.compare_exchange_strong(expected, index_of(place.task), relaxed)) return false;
  place_ = place;
  sync::mark(fault_label, 0, static_cast<std::int64_t>(fault_->kind));
  return true;
}

bool FaultInjector::lingers(FaultKind kind, engine::TaskId task) const {
  return fault_ && fault_->kind == kind && victim_.load(relaxed) == index_of(task);
}

void FaultInjector::read_pages(engine::TaskId task, engine::NodeId /*scan*/, engine::PageRange /*pages*/) {
  if (strikes(FaultKind::failed_read, task))
    throw_fault(FaultKind::failed_read, "cannot read a page (an injected fault)");
  if (strikes(FaultKind::slow_read, task) || lingers(FaultKind::slow_read, task)) {
    sync::this_thread::sleep_for(std::chrono::microseconds(20));
  }
}

void FaultInjector::take_memory(engine::TaskId task, engine::NodeId /*node*/, std::uint64_t /*bytes*/) {
  if (strikes(FaultKind::refused_memory, task))
    throw_fault(FaultKind::refused_memory, "out of memory (an injected fault)");
}

void FaultInjector::use_file() {
  if (!strikes(FaultKind::failed_spill, engine::thread_zero)) return;
  throw_fault(FaultKind::failed_spill, "cannot use a spill file (an injected fault)");
}

std::unique_ptr<engine::SpillFile> FaultInjector::create_spill_file() {
  use_file();
  return std::make_unique<MemoryFile>(*this);
}

}  // namespace reweave::props
