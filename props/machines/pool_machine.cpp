#include "props/machines/pool_machine.h"

#include <reweave/sim.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "engine/parallel/worker_pool.h"

namespace reweave::props {
namespace {

class PoolRig {
 public:
  explicit PoolRig(const PoolScript& script) : script_(script), pool_(script.capacity) {}

  void run() {
    std::vector<sync::thread> clients;
    std::uint32_t most_at_once = script_.capacity;
    for (const PoolScript::Query& query : script_.queries) {
      clients.emplace_back([this, &query] { run_query(query); });
      most_at_once = std::max(most_at_once, query.reserves);
    }
    for (sync::thread& client : clients) client.join();
    sim::require(threads_seen_.size() <= most_at_once, "threads are reused rather than made afresh");
  }

 private:
  void run_query(const PoolScript::Query& query) {
    sync::latch all_running(query.starts);
    sync::atomic<std::uint32_t> returned{0};
    auto reservation = pool_.reserve(query.reserves);
    sync::thread canceller = query.abandoned ? sync::thread([&] { reservation->abandon(); }) : sync::thread();
    const bool granted = reservation->acquire();
    sim::require(granted || query.abandoned, "only an abandoned wait fails");
    if (canceller.joinable()) canceller.join();
    if (!granted) return;

    hold(query.reserves);
    for (std::uint32_t thread = 0; thread < query.starts; ++thread) {
      reservation->start(thread, [&] {
        note_thread();
        all_running.arrive_and_wait();
        returned.fetch_add(1);
      });
    }
    all_running.wait();
    release(query.reserves);
    reservation.reset();
    sim::require(returned.load() == query.starts, "a reservation ends only after its jobs");
  }

  void hold(std::uint32_t threads) {
    const std::lock_guard lock(model_mutex_);
    sim::require(held_ == 0 || held_ + threads <= script_.capacity, "queries that run together fit the capacity");
    held_ += threads;
  }

  void release(std::uint32_t threads) {
    const std::lock_guard lock(model_mutex_);
    held_ -= threads;
  }

  void note_thread() {
    const std::lock_guard lock(model_mutex_);
    threads_seen_.insert(sync::this_thread::get_id());
  }

  const PoolScript& script_;
  engine::WorkerPool pool_;
  sync::mutex model_mutex_;
  std::uint32_t held_ = 0;
  std::set<sync::thread::id> threads_seen_;
};

}  // namespace

PoolScript draw_pool_script(Choices& choices) {
  PoolScript script;
  script.capacity = static_cast<std::uint32_t>(choices.between(1, 6));
  choices.repeat(SpanKind::item, {.min = 1, .max = 5, .percent = 75}, [&] {
    PoolScript::Query& query = script.queries.emplace_back();
    query.reserves = static_cast<std::uint32_t>(choices.between(1, script.capacity + 1));
    query.starts = query.reserves - static_cast<std::uint32_t>(choices.below(query.reserves + 1));
    query.abandoned = choices.chance(20);
  });
  return script;
}

void run_pool_machine(const PoolScript& script) { PoolRig(script).run(); }

}  // namespace reweave::props
