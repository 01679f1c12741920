#pragma once

#include <reweave/sim/strategy.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace reweave::sim {

/// A virtual machine. Threads with work to do share its cores evenly.
struct Machine {
  std::uint32_t cores = 4;
  /// CPU time that starting a thread costs its parent.
  std::chrono::nanoseconds thread_start = std::chrono::microseconds(30);
  /// CPU time of each step, besides what the program declares with sync::spend.
  std::chrono::nanoseconds step = std::chrono::nanoseconds(20);
  /// By a thread's current name: at 0.25, its work takes four times as long. Other threads have speed 1.
  std::map<std::string, double> speeds{};
};

/// Runs threads in order of virtual time, so that a program's timing can be studied on any number of cores.
/// sync::choose gives 0, waits never end spuriously, and every run is the same.
class TimedStrategy : public Strategy {
 public:
  /// Of the last run.
  virtual std::chrono::nanoseconds elapsed() const = 0;
  virtual std::chrono::nanoseconds cpu_time() const = 0;
};

/// Throws std::invalid_argument unless the cores, the step's cost and every speed are positive.
std::unique_ptr<TimedStrategy> make_timed(Machine machine);

}  // namespace reweave::sim
