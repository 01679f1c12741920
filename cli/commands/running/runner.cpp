#include "cli/commands/running/runner.h"

#include <charconv>
#include <cstdlib>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>
#include <sstream>

#include "cli/frame/terminal.h"

namespace reweave::cli {
namespace {

std::optional<engine::TaskId> task_named(const std::string& name) {
  engine::TaskId task = engine::thread_zero;
  std::string word;
  if (name.starts_with("branch")) std::istringstream(name) >> word >> task.branch >> word >> task.worker;
  return name == to_string(task) ? std::optional(task) : std::nullopt;
}

sim::Machine machine_of(const SchedulerOptions& options) {
  sim::Machine machine{.cores = *options.cores};
  for (const std::string& given : options.speeds) {
    const std::size_t equals = given.find('=');
    const char* const end = given.data() + given.size();
    double speed = 0;
    const std::string task = given.substr(0, equals);
    if (equals == std::string::npos || !task_named(task) ||
        std::from_chars(given.data() + equals + 1, end, speed).ptr != end || speed <= 0) {
      throw std::invalid_argument(
          std::format("--speed takes a task and a factor, as 'branch 1 worker 0=0.25', not '{}'", given));
    }
    machine.speeds[task] = speed;
  }
  return machine;
}

/// Not an error, since another query of the same file may have the task.
void note_speeds_of_no_task(const SchedulerOptions& options, const engine::PreparedPlan& prepared) {
  if (!options.cores) return;
  for (const auto& [name, speed] : machine_of(options).speeds) {
    const engine::TaskId task = *task_named(name);
    if (task.branch >= prepared.branches().size() || task.worker >= prepared.tasks_of(task.branch).size) {
      print_notice(std::format("note: --speed names {}, which this plan does not have", name));
    }
  }
}

double in_milliseconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace

void SchedulerOptions::add_to(std::vector<Option>& options) {
  const auto names = sim::strategy_names();
  options.push_back({"--sim", "", &simulated, "Run under the deterministic scheduler instead of on OS threads"});
  options.push_back({"--seed", "S", &seed, "With --sim: which schedule; 1 by default"});
  options.push_back({"--strategy", "NAME", &strategy, "With --sim: how the schedule is drawn; random by default", false,
                     std::ranges::to<std::vector<std::string>>(names)});
  options.push_back({"--cores", "N", &cores, "Simulate a machine with N cores, and report virtual time", false, {}, 1});
  options.push_back({"--speed", "TASK=FACTOR", &speeds, "With --cores: a task's speed, as 'branch 1 worker 0=0.25'"});
  options.push_back({"--read-delay", "TIME", &read_delay, "With --cores: how long a read of pages takes, as 5ms"});
}

void RunSummary::add_times_to(nlohmann::ordered_json& object) const {
  if (!virtual_elapsed_ms) return;
  object["virtual_elapsed_ms"] = *virtual_elapsed_ms;
  object["virtual_cpu_ms"] = *virtual_cpu_ms;
}

std::optional<std::string> RunSummary::describe_times() const {
  if (!virtual_elapsed_ms) return std::nullopt;
  return std::format("virtual time: {:.3f} ms elapsed, {:.3f} ms of CPU", *virtual_elapsed_ms, *virtual_cpu_ms);
}

/// While it lives, Ctrl-C calls its action.
class Runner::Interruptible {
 public:
  Interruptible(Runner& runner, std::function<void()> action) : runner_(runner) { set(std::move(action)); }
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible() { set(nullptr); }

 private:
  void set(std::function<void()> action) {
    const std::lock_guard lock(runner_.mutex_);
    runner_.on_interrupt_ = std::move(action);
  }

  Runner& runner_;
};

Runner::Runner(const SchedulerOptions& options)
    : options_(options), watch_([this] { interrupt(); }), pool_(UINT32_MAX) {
  if (options.cores) {
    std::unique_ptr<sim::TimedStrategy> timed = sim::make_timed(machine_of(options));
    timed_ = timed.get();
    strategy_ = std::move(timed);
  } else if (!options.speeds.empty() || options.read_delay) {
    throw std::invalid_argument("--speed and --read-delay need --cores");
  } else if (options.simulated) {
    strategy_ = sim::make_strategy(options.strategy.value_or("random"), options.seed.value_or(1));
  } else if (options.seed || options.strategy) {
    print_notice("note: --seed and --strategy have no effect without --sim");
  }
}

void Runner::interrupt() {
  const std::lock_guard lock(mutex_);
  try {
    if (on_interrupt_) return on_interrupt_();
    // Loading, printing or a simulated run: there is nothing to wind down, and spill files are already unlinked.
    std::fputs("reweave: interrupted\n", stderr);
  } catch (const std::exception& error) {
    std::fputs(std::format("reweave: {}\n", error.what()).c_str(), stderr);
  }
  std::_Exit(static_cast<int>(ExitStatus::bad_input));
}

RunSummary Runner::summarise(std::uint32_t used_threads) const {
  if (timed_ == nullptr) return {used_threads};
  return {used_threads, in_milliseconds(timed_->elapsed()), in_milliseconds(timed_->cpu_time())};
}

RunSummary Runner::run(const engine::PreparedPlan& prepared, const props::BatchSink& sink, engine::Observer* observer) {
  note_speeds_of_no_task(options_, prepared);
  if (strategy_) {
    return summarise(
        props::run_simulated(prepared, *strategy_, sink, {observer, options_.read_delay.value_or(Duration())}));
  }
  engine::Execution execution(prepared, {.pool = &pool_, .observer = observer});
  const Interruptible by_cancel(*this, [&] { execution.cancel(); });
  return summarise(props::drain(execution, sink));
}

RunSummary Runner::record(props::Recording& recording, const props::BatchSink& sink,
                          const std::function<void()>& save) {
  if (options_.read_delay) throw std::invalid_argument("--read-delay cannot be recorded");
  std::once_flag saved;
  const auto save_once = [&] { std::call_once(saved, save); };
  try {
    if (strategy_) {
      recording.simulate(*strategy_, sink);
    } else {
      const Interruptible by_cancel(*this, [&] {
        // First the trace, since a query that hangs may not answer the cancel either.
        save_once();
        recording.cancel();
      });
      recording.run(sink);
    }
  } catch (const std::exception&) {
    save_once();
    throw;
  }
  save_once();
  return summarise(recording.used_threads());
}

}  // namespace reweave::cli
