#pragma once

#include <cstdint>
#include <vector>

#include "props/choice/choices.h"

namespace reweave::props {

/// Queries that compete for one worker pool, each from a thread of its own.
struct PoolScript {
  struct Query {
    std::uint32_t reserves = 1;
    std::uint32_t starts = 0;
    /// Another thread abandons its wait, at any moment.
    bool abandoned = false;
  };

  std::uint32_t capacity = 1;
  std::vector<Query> queries;
};

PoolScript draw_pool_script(Choices& choices);

/// A body for the simulator. The model is the count of threads held, which passes the capacity only for a query that
/// runs alone. A query's jobs wait for each other, as its tasks do, so a reservation that is not whole shows as a
/// deadlock.
void run_pool_machine(const PoolScript& script);

}  // namespace reweave::props
