#include "engine/parallel/worker_pool.h"

#include <mutex>
#include <utility>

namespace reweave::engine {
namespace {

class PrivateThreads final : public Reservation {
 public:
  explicit PrivateThreads(std::uint32_t count) : threads_(count) {}

  ~PrivateThreads() override {
    for (sync::thread& thread : threads_) {
      if (thread.joinable()) thread.join();
    }
  }

  bool acquire() override { return true; }
  void abandon() override {}
  void start(std::uint32_t thread, std::function<void()> job) override {
    threads_[thread] = sync::thread(std::move(job));
  }

 private:
  std::vector<sync::thread> threads_;
};

}  // namespace

std::unique_ptr<Reservation> reserve_private_threads(std::uint32_t count) {
  return std::make_unique<PrivateThreads>(count);
}

struct WorkerPool::Worker {
  std::function<void()> job;
  /// The count of running jobs to lower when this one returns.
  std::uint32_t* running_jobs = nullptr;
  sync::condition_variable assigned;
  sync::thread thread;
};

class WorkerPool::Ticket final : public Reservation {
 public:
  Ticket(WorkerPool& pool, std::uint32_t count) : pool_(pool), count_(count) {}

  ~Ticket() override {
    std::unique_lock lock(pool_.mutex_);
    pool_.changed_.wait(lock, [&] { return running_jobs_ == 0; });
    if (!granted_) return;
    pool_.reserved_ -= count_;
    pool_.changed_.notify_all();
  }

  bool acquire() override {
    std::unique_lock lock(pool_.mutex_);
    const auto place = pool_.queue_.insert(pool_.queue_.end(), this);
    while (!abandoned_ && !is_served()) {
      sync::probe("pool: query waits for its reservation");
      pool_.changed_.wait(lock);
    }
    pool_.queue_.erase(place);
    granted_ = !abandoned_;
    if (granted_) pool_.reserved_ += count_;
    pool_.changed_.notify_all();
    return granted_;
  }

  void abandon() override {
    const std::lock_guard lock(pool_.mutex_);
    abandoned_ = true;
    pool_.changed_.notify_all();
  }

  void start(std::uint32_t /*thread*/, std::function<void()> job) override {
    const std::lock_guard lock(pool_.mutex_);
    Worker& worker = take_worker();
    worker.job = std::move(job);
    worker.running_jobs = &running_jobs_;
    ++running_jobs_;
    worker.assigned.notify_one();
  }

 private:
  bool is_served() const {
    return pool_.queue_.front() == this && (pool_.reserved_ == 0 || pool_.reserved_ + count_ <= pool_.capacity_);
  }

  Worker& take_worker() {
    if (!pool_.idle_.empty()) {
      Worker& worker = *pool_.idle_.back();
      pool_.idle_.pop_back();
      return worker;
    }
    // Nothing may throw once the thread runs, here or when it goes idle.
    pool_.workers_.reserve(pool_.workers_.size() + 1);
    pool_.idle_.reserve(pool_.workers_.size() + 1);
    auto worker = std::make_unique<Worker>();
    worker->thread = sync::thread([&pool = pool_, &self = *worker] { pool.serve(self); });
    return *pool_.workers_.emplace_back(std::move(worker));
  }

  WorkerPool& pool_;
  std::uint32_t count_;
  std::uint32_t running_jobs_ = 0;
  bool granted_ = false;
  bool abandoned_ = false;
};

WorkerPool::WorkerPool(std::uint32_t capacity) : capacity_(capacity) {}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    for (Worker* worker : idle_) worker->assigned.notify_one();
  }
  for (const auto& worker : workers_) worker->thread.join();
}

std::unique_ptr<Reservation> WorkerPool::reserve(std::uint32_t count) { return std::make_unique<Ticket>(*this, count); }

void WorkerPool::serve(Worker& worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    worker.assigned.wait(lock, [&] { return worker.job || closing_; });
    if (!worker.job) return;
    lock.unlock();
    std::exchange(worker.job, nullptr)();
    lock.lock();
    idle_.push_back(&worker);
    if (--*worker.running_jobs == 0) changed_.notify_all();
  }
}

}  // namespace reweave::engine
