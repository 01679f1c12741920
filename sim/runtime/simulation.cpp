// The simulated back end's threads, time and hints. Its locks and waits are in primitives.cpp.

#include "sim/runtime/simulation.h"

#include <algorithm>
#include <exception>

#include "sim/runtime/diagnosis.h"
#include "sim/support/hash.h"

namespace reweave::sim {
namespace {

constexpr std::uint64_t longest_clock_tick = 100'000;

}  // namespace

Outcome Simulation::run(Strategy& strategy, const Body& body, const RunOptions& options) {
  const Hidden hidden;
  run_id_ = sync::detail::new_run_id();
  changes_ = 1;
  clock_readings_ = 0;
  probes_.clear();
  Outcome outcome = scheduler_.run(strategy, body, options);
  outcome.probes = probes_;
  return outcome;
}

void Simulation::add_object(const Object& object, std::uint64_t key) {
  World& state = world();
  object.run = run_id_;
  object.index = static_cast<ObjectId>(state.objects.size());
  state.objects.push_back({.key = key});
  if (state.object_records.size() == object.index) state.object_records.emplace_back();
  ObjectRecord& record = state.object_records[object.index];
  record.ordinal = ObjectRecord::unused;
  record.seen_at = 0;
  record.contenders.clear();
  record.waiters.clear();
  record.readers.clear();
  record.name = object.name;
  record.declared = object.declared;
}

void Simulation::adopt(const Object& object) {
  // It was made outside the run, so its declaration is all that identifies it in every schedule.
  add_object(object, mix(mix(object.declared.line, object.name.first), object.name.second));
}

void Simulation::create(const Object& object) {
  const Hidden hidden;
  add_object(object, scheduler_.next_key());
}

void Simulation::destroy(const Object& object) {
  const Hidden hidden;
  if (object.run != run_id_) return;
  ObjectState& state = world().objects[object.index];
  const ObjectRecord& record = world().object_records[object.index];
  if (state.owner != no_task || !record.readers.empty())
    fail_on("destroyed ", "mutex", object.index, " while it was held");
  if (!record.waiters.empty()) fail_on("destroyed ", "primitive", object.index, " while a thread waited on it");
  state.destroyed_at = static_cast<std::uint32_t>(world().schedule.steps.size());
}

void Simulation::fail_on(const char* before, const char* noun, ObjectId object, const char* after) {
  fail_as_misuse(before + describe_object(world(), noun, object) + after);
}

void Simulation::fail_as_misuse(const std::string& what) {
  scheduler_.fail(FailureKind::misuse, scheduler_.self().name.str() + " " + what);
}

void Simulation::misuse(const char* what) {
  const Hidden hidden;
  fail_as_misuse(what);
}

void Simulation::log(Event::Kind kind, const char* label, const std::array<std::int64_t, 4>& values) {
  Schedule& schedule = world().schedule;
  const auto step = static_cast<std::uint32_t>(schedule.steps.size() - 1);
  schedule.events.push_back({kind, step, scheduler_.self().name, label, values});
}

sync::detail::Thread Simulation::spawn(std::unique_ptr<sync::detail::Entry> entry, Name name, Site site) {
  const Hidden hidden;
  scheduler_.step(Op::spawn, 0, site);
  const TaskId task = scheduler_.add_task(std::move(entry), name, site);
  scheduler_.last_step().value = task;
  return {.run = run_id_, .task = task};
}

void Simulation::join(sync::detail::Thread& thread, Site site) {
  const Hidden hidden;
  if (thread.run != run_id_) fail_as_misuse("joined a thread from outside this run");
  const TaskId target = thread.task;
  TaskId& joiner = world().task_records[target].joiner;
  if (joiner != no_task) fail_as_misuse("joined a thread that another was joining");
  joiner = world().current;
  scheduler_.self().joins = target;
  if (!world().tasks[target].finished) scheduler_.disable(world().current);
  scheduler_.step(Op::join, 0, site);
  scheduler_.last_step().value = target;
  observe(scheduler_.sync_address(target));
}

void Simulation::drop(sync::detail::Thread& thread) {
  const Hidden hidden;
  if (thread.run != run_id_) return;
  scheduler_.fail(FailureKind::unjoined_thread,
                  scheduler_.self().name.str() + " dropped " + world().tasks[thread.task].name.str() +
                      " without joining it" +
                      (std::uncaught_exceptions() > 0 ? ", while unwinding from an exception" : ""));
}

std::uint32_t Simulation::current_task() const {
  const Hidden hidden;
  return scheduler_.current();
}

void Simulation::set_name(Name name) {
  const Hidden hidden;
  scheduler_.rename(world().current, name);
}

void Simulation::yield(Site site) {
  const Hidden hidden;
  scheduler_.step(Op::yield, 0, site);
  scheduler_.note_idle();
}

void Simulation::sleep_until(Time deadline, Site site) {
  const Hidden hidden;
  scheduler_.self().mutex = 0;
  scheduler_.pause(deadline);
  scheduler_.step(Op::sleep, 0, site);
  end_pause();
}

void Simulation::end_pause() {
  world().clock = std::max(world().clock, std::exchange(scheduler_.self().deadline, sync::detail::never));
  scheduler_.note_idle();
}

sync::detail::Time Simulation::now() {
  const Hidden hidden;
  // Each reading takes a microsecond more than the last, so that polling for a distant time ends soon.
  world().clock += std::chrono::microseconds(std::min(++clock_readings_, longest_clock_tick));
  const Time time = scheduler_.strategy().read_clock(world());
  log(Event::Kind::clock, "", {time.count()});
  return time;
}

std::uint32_t Simulation::choose(const char* label, std::uint32_t n) {
  const Hidden hidden;
  const std::uint32_t answer = scheduler_.freedoms().choices ? ask({Question::Kind::choice, n, label}) : 0;
  log(Event::Kind::choice, label, {answer, n});
  return answer;
}

void Simulation::probe(const char* label) {
  const Hidden hidden;
  auto known = std::ranges::find_if(probes_, [&](const ProbeCount& probe) { return probe.label.data() == label; });
  if (known == probes_.end()) known = std::ranges::find(probes_, std::string_view(label), &ProbeCount::label);
  if (known == probes_.end()) known = probes_.insert(known, {label});
  ++known->count;
}

void Simulation::mark(const char* label, const std::array<std::int64_t, 4>& values) {
  const Hidden hidden;
  log(Event::Kind::mark, label, values);
  scheduler_.note_progress();
}

void Simulation::spend(std::chrono::nanoseconds work) {
  const Hidden hidden;
  scheduler_.strategy().spend(world(), work);
  scheduler_.note_progress();
}

}  // namespace reweave::sim
