#pragma once

#include <reweave/sync.h>

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <vector>

namespace reweave::engine {

/// The threads that one query may use.
class Reservation {
 public:
  /// Waits for every job to return, and gives the threads back.
  virtual ~Reservation() = default;

  /// Waits until all the threads are this query's. False if the wait was abandoned.
  virtual bool acquire() = 0;

  /// Ends that wait, now or when it comes. Any thread may call it.
  virtual void abandon() = 0;

  /// Runs `job` on the thread with this number, once. Calls for different numbers may overlap.
  /// Throws `std::system_error` if the system refuses a thread.
  virtual void start(std::uint32_t thread, std::function<void()> job) = 0;
};

/// Threads made for this query alone, as a recording needs.
std::unique_ptr<Reservation> reserve_private_threads(std::uint32_t count);

/// Threads shared by the queries of one engine, made on first use and then kept. It outlives its reservations.
///
/// A query gets all its threads at once or none, so queries cannot deadlock over them, and queries are served in order
/// of arrival, so none starves. One that needs more than the capacity runs alone.
/// A thread must not wait for one reservation while it holds another.
class WorkerPool {
 public:
  explicit WorkerPool(std::uint32_t capacity);
  ~WorkerPool();

  std::unique_ptr<Reservation> reserve(std::uint32_t count);

 private:
  class Ticket;
  struct Worker;

  void serve(Worker& worker);

  std::uint32_t capacity_;
  sync::mutex mutex_{sync::Name{"the pool's lock"}};
  /// Signalled when a ticket may be able to go on.
  sync::condition_variable changed_;
  std::uint32_t reserved_ = 0;
  std::list<const Ticket*> queue_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Worker*> idle_;
  bool closing_ = false;
};

}  // namespace reweave::engine
