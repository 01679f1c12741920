#include "tests/sim/bugs/bugs.h"

#include <reweave/sim.h>

#include <array>
#include <deque>
#include <optional>
#include <stdexcept>
#include <vector>

namespace reweave::sim::test {
namespace {

using namespace std::chrono_literals;

template <class... Functions>
void in_parallel(Functions... functions) {
  std::array threads{sync::thread(functions)...};
  for (sync::thread& thread : threads) thread.join();
}

/// Starts `count` threads of `many`, and then one of `last`.
template <class Many, class Last>
void crowd_then_one(int count, Many many, Last last) {
  std::vector<sync::thread> threads;
  threads.reserve(count + 1);
  for (int index = 0; index < count; ++index) threads.emplace_back(many);
  threads.emplace_back(last);
  for (sync::thread& thread : threads) thread.join();
}

void lost_update(Twin twin) {
  sync::atomic<int> count{0};
  const auto add = [&] { twin == Twin::fixed ? void(count.fetch_add(1)) : count.store(count.load() + 1); };
  in_parallel(add, add);
  require(count.load() == 2, "an update was lost");
}

template <int Writers>
void reorder(Twin twin) {
  sync::atomic<int> a{0};
  sync::atomic<int> b{0};
  sync::mutex guard;
  const auto lock_if_fixed = [&] {
    return twin == Twin::fixed ? std::unique_lock(guard) : std::unique_lock<sync::mutex>();
  };
  const auto write = [&] {
    const auto lock = lock_if_fixed();
    a.store(1);
    b.store(-1);
  };
  crowd_then_one(Writers, write, [&] {
    const auto lock = lock_if_fixed();
    const int seen_a = a.load();
    const int seen_b = b.load();
    require(seen_a == -seen_b, "only one of the two had changed");
  });
}

void two_stage(Twin twin) {
  sync::mutex first;
  sync::mutex second;
  int x = 0;
  int y = 0;
  const auto write = [&] {
    std::unique_lock stage_one(first);
    const int copy = x = 1;
    if (twin == Twin::buggy) stage_one.unlock();
    const std::lock_guard stage_two(second);
    y = copy + 1;
  };
  crowd_then_one(99, write, [&] {
    std::unique_lock stage_one(first);
    if (x == 0) return;
    stage_one.unlock();
    const std::lock_guard stage_two(second);
    require(y == 2, "x was set and y was not");
  });
}

void dining_philosophers(Twin twin) {
  std::array<sync::mutex, 5> forks;
  const auto diner = [&](std::size_t seat) {
    return [&forks, twin, left = seat, right = (seat + 1) % 5] {
      const bool swap = twin == Twin::fixed && right < left;
      const std::lock_guard first(forks[swap ? right : left]);
      const std::lock_guard second(forks[swap ? left : right]);
    };
  };
  in_parallel(diner(0), diner(1), diner(2), diner(3), diner(4));
}

void lost_wakeup(Twin twin) {
  sync::mutex guard;
  sync::condition_variable changed;
  sync::atomic<bool> ready{false};
  const auto wait = [&] {
    std::unique_lock lock(guard);
    changed.wait(lock, [&] { return ready.load(); });
  };
  in_parallel(wait, [&] {
    std::unique_lock lock(guard, std::defer_lock);
    if (twin == Twin::fixed) lock.lock();
    ready.store(true);
    changed.notify_one();
  });
}

void wait_without_loop(Twin twin) {
  sync::mutex guard;
  sync::condition_variable changed;
  bool ready = false;
  const auto wait = [&] {
    std::unique_lock lock(guard);
    while (!ready) {
      changed.wait(lock);
      if (twin == Twin::buggy) break;
    }
    require(ready, "woke before it was ready");
  };
  in_parallel(wait, [&] {
    const std::lock_guard lock(guard);
    ready = true;
    changed.notify_one();
  });
}

/// Producers and consumers share one condition, so notify_one can wake the wrong side.
void wrong_waiter_woken(Twin twin) {
  sync::mutex guard;
  sync::condition_variable changed;
  bool full = false;
  const auto side = [&](bool fills) {
    return [&, fills] {
      for (int item = 0; item < 2; ++item) {
        std::unique_lock lock(guard);
        changed.wait(lock, [&] { return full != fills; });
        full = fills;
        twin == Twin::fixed ? changed.notify_all() : changed.notify_one();
      }
    };
  };
  in_parallel(side(true), side(true), side(false), side(false));
}

void check_then_pop(Twin twin) {
  sync::mutex guard;
  std::deque<int> items{1};
  const auto pop = [&] {
    std::unique_lock lock(guard);
    if (items.empty()) return;
    if (twin == Twin::buggy) {
      lock.unlock();
      lock.lock();
    }
    if (items.empty()) throw std::out_of_range("popped an empty queue");
    items.pop_front();
  };
  in_parallel(pop, pop);
}

/// A lock-free stack of three nodes. The fix counts changes of the head in its upper bits.
void stack_aba(Twin twin) {
  constexpr int node_bits = 3;
  sync::atomic<int> head{1};
  std::array<sync::atomic<int>, 4> next{0, 2, 3, 0};
  const auto replace = [&](int old, int node) {
    return head.compare_exchange_strong(old, twin == Twin::fixed ? (old | node_bits) + 1 + node : node);
  };
  const auto pop = [&] {
    for (;;) {
      const int top = head.load();
      if (replace(top, next[top & node_bits].load())) return top & node_bits;
    }
  };
  const auto push = [&](int node) {
    for (int top = head.load(); next[node].store(top & node_bits), !replace(top, node);) top = head.load();
  };
  int kept = 0;
  in_parallel(pop, [&] {
    const int borrowed = pop();
    kept = pop();
    push(borrowed);
  });
  require((head.load() & node_bits) != kept, "a popped node is still on the stack");
}

void peterson_out_of_order(Twin twin) {
  std::array<sync::atomic<bool>, 2> wants{false, false};
  sync::atomic<int> turn{0};
  sync::atomic<int> inside{0};
  const auto contender = [&](int self) {
    return [&, self, other = 1 - self] {
      if (twin == Twin::buggy) turn.store(other);
      wants[self].store(true);
      if (twin == Twin::fixed) turn.store(other);
      while (wants[other].load() && turn.load() == other) sync::this_thread::yield();
      require(inside.fetch_add(1) == 0, "both are in the critical section");
      inside.fetch_sub(1);
      wants[self].store(false);
    };
  };
  in_parallel(contender(0), contender(1));
}

void torn_seqlock(Twin twin) {
  sync::atomic<int> version{0};
  std::array<sync::atomic<int>, 2> pair{0, 0};
  const auto write = [&] {
    version.fetch_add(1);
    for (sync::atomic<int>& half : pair) half.store(7);
    version.fetch_add(1);
  };
  in_parallel(write, [&] {
    const int before = version.load();
    const int first = pair[0].load();
    const int second = pair[1].load();
    const bool stable = version.load() == before && (twin == Twin::buggy || before % 2 == 0);
    require(!stable || first == second, "accepted a torn pair");
  });
}

void notify_after_destruction(Twin twin) {
  sync::mutex guard;
  std::optional<sync::condition_variable> done(std::in_place);
  sync::condition_variable& signal = *done;
  bool finished = false;
  const auto finish = [&] {
    std::unique_lock lock(guard);
    finished = true;
    if (twin == Twin::buggy) lock.unlock();
    signal.notify_one();
  };
  in_parallel(finish, [&] {
    std::unique_lock lock(guard);
    signal.wait(lock, [&] { return finished; });
    done.reset();
  });
}

void reader_upgrade(Twin twin) {
  sync::shared_mutex guard;
  int fills = 0;
  const auto fill_once = [&] {
    if (const std::shared_lock reading(guard); fills > 0) return;
    const std::lock_guard writing(guard);
    if (twin == Twin::buggy || fills == 0) ++fills;
  };
  in_parallel(fill_once, fill_once, fill_once);
  require(fills == 1, "the cache was filled twice");
}

void sleep_for_order(Twin twin) {
  sync::latch loaded(1);
  sync::atomic<int> value{0};
  const auto load = [&] {
    value.store(1);
    loaded.count_down();
  };
  in_parallel(load, [&] {
    twin == Twin::fixed ? loaded.wait() : sync::this_thread::sleep_for(1s);
    require(value.load() == 1, "a second was not long enough");
  });
}

void permit_leaked_on_timeout(Twin twin) {
  sync::counting_semaphore<> permits(1);
  const auto borrow = [&] {
    const bool acquired = permits.try_acquire_for(10ms);
    if (acquired || twin == Twin::buggy) permits.release();
  };
  in_parallel(borrow, borrow);
  require(permits.try_acquire() && !permits.try_acquire(), "a permit was made from nothing");
}

void missing_second_barrier(Twin twin) {
  sync::barrier<> phase(3);
  std::array<sync::atomic<int>, 3> cells{0, 0, 0};
  const auto worker = [&](int self) {
    return [&, self] {
      for (int round = 1; round <= 2; ++round) {
        cells[self].store(round);
        phase.arrive_and_wait();
        require(cells[(self + 1) % 3].load() == round, "a neighbour ran a round ahead");
        if (twin == Twin::fixed) phase.arrive_and_wait();
      }
    };
  };
  in_parallel(worker(0), worker(1), worker(2));
}

/// The window stays open until the other thread has taken two hundred steps, which a random walk never allows.
void stale_after_wraparound(Twin twin) {
  sync::atomic<int> ticket{0};
  const int modulus = twin == Twin::fixed ? 1'000 : 200;
  const auto issue = [&] {
    for (int count = 0; count < 200; ++count) ticket.fetch_add(1);
  };
  in_parallel(issue, [&] {
    const int before = ticket.load();
    const int after = ticket.load();
    require(before == after || before % modulus != after % modulus, "two tickets looked alike");
  });
}

/// Needs four switches, each between two particular steps among many that do not matter.
void deep_handshake(Twin twin) {
  sync::atomic<int> stage{0};
  const auto side = [&](int first) {
    return [&, first] {
      sync::atomic<int> busy{0};
      for (int from = first; from < 6; from += 2) {
        for (int count = 0; count < 5; ++count) busy.fetch_add(1);
        int expected = from;
        if (twin == Twin::buggy || from < 5) stage.compare_exchange_strong(expected, from + 1);
      }
    };
  };
  in_parallel(side(0), side(1));
  require(stage.load() != 6, "reached the last stage");
}

void spin_on_missed_value(Twin twin) {
  sync::atomic<int> progress{0};
  const auto advance = [&] {
    progress.store(1);
    progress.store(2);
  };
  in_parallel(advance, [&] {
    while (twin == Twin::fixed ? progress.load() < 1 : progress.load() != 1) sync::this_thread::yield();
  });
}

using enum FailureKind;

constexpr std::array all_bugs{
    Bug{"lost_update", requirement, lost_update},
    Bug{"reorder_10", requirement, reorder<9>},
    Bug{"reorder_100", requirement, reorder<99>},
    Bug{"two_stage_100", requirement, two_stage},
    Bug{"dining_philosophers", deadlock, dining_philosophers},
    Bug{"lost_wakeup", deadlock, lost_wakeup},
    Bug{"wait_without_loop", requirement, wait_without_loop},
    Bug{"wrong_waiter_woken", deadlock, wrong_waiter_woken},
    Bug{"check_then_pop", exception, check_then_pop},
    Bug{"stack_aba", requirement, stack_aba},
    Bug{"peterson_out_of_order", requirement, peterson_out_of_order},
    Bug{"torn_seqlock", requirement, torn_seqlock},
    Bug{"notify_after_destruction", misuse, notify_after_destruction},
    Bug{"reader_upgrade", requirement, reader_upgrade},
    Bug{"sleep_for_order", requirement, sleep_for_order},
    Bug{"permit_leaked_on_timeout", requirement, permit_leaked_on_timeout},
    Bug{"missing_second_barrier", requirement, missing_second_barrier},
    Bug{"stale_after_wraparound", requirement, stale_after_wraparound},
    Bug{"deep_handshake", requirement, deep_handshake},
    Bug{"spin_on_missed_value", livelock, spin_on_missed_value},
};

}  // namespace

std::span<const Bug> bugs() { return all_bugs; }

}  // namespace reweave::sim::test
