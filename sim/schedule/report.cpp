#include <reweave/sim/outcome.h>
#include <reweave/sim/replay.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include "sim/support/text.h"

namespace reweave::sim {
namespace {

constexpr auto failure_kind_names =
    std::to_array<std::string_view>({"deadlock", "livelock", "step_limit", "requirement", "exception",
                                     "unjoined_thread", "misuse", "data_race", "nondeterminism"});
static_assert(failure_kind_names.size() == static_cast<std::size_t>(FailureKind::nondeterminism) + 1);

constexpr std::size_t longest_token_shown = 2'000;

const char* noun_for(Op op) {
  if (op >= Op::load) return "atomic";
  return op >= Op::wait ? "condition" : "mutex";
}

std::string describe_action(const Step& step, const Caption& caption) {
  std::string text(to_string(step.op));
  if (step.op == Op::spawn || step.op == Op::join) {
    return text + " " + (caption.object.pattern != nullptr ? caption.object : Name("task {}", step.value)).str();
  }
  if (step.object != 0) text += " " + describe_object(noun_for(step.op), caption.object, step.object, caption.declared);
  if (step.op == Op::notify_one && step.value == 0) return text + ": no waiter";
  if (step.value != 0 && step.op == Op::wake) return text + ": timed out";
  if (step.value != 0 && (step.op == Op::try_lock || step.op == Op::try_lock_shared)) return text + ": failed";
  return text;
}

std::string counted(std::uint64_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace

std::string_view to_string(FailureKind kind) { return failure_kind_names.at(std::to_underlying(kind)); }

std::ostream& operator<<(std::ostream& out, FailureKind kind) { return out << to_string(kind); }

std::string describe(const Schedule& schedule, const std::vector<Caption>& captions, std::size_t max_steps) {
  const std::size_t count = schedule.steps.size();
  const std::size_t head = max_steps / 4;
  std::vector<Row> rows;
  for (std::size_t index = 0; index < count; ++index) {
    if (count > max_steps && index == head) {
      rows.push_back({"... " + counted(count - max_steps, "step") + " left out"});
      index += count - max_steps - 1;
      continue;
    }
    const Step& step = schedule.steps[index];
    const Caption caption = index < captions.size() ? captions[index] : Caption{Name("task {}", step.task)};
    rows.push_back(
        {std::to_string(index), caption.thread.str(), describe_action(step, caption), describe(caption.site)});
    for (const Event& event : std::ranges::equal_range(schedule.events, index, {}, &Event::step)) {
      rows.push_back({"", event.thread.str(), "  " + describe(event)});
    }
  }
  return tabulate(rows);
}

std::string describe(const Failure& failure) {
  std::string text = std::string(to_string(failure.kind)) + " after " + counted(failure.schedule.steps.size(), "step") +
                     ", " + counted(failure.preemptions, "preemption") + ": " + failure.message;
  if (const std::string place = describe(failure.site); !place.empty()) text += " (" + place + ")";
  text += "\nsteps:\n" + describe(failure.schedule, failure.captions) + "\n";
  if (failure.kind == FailureKind::nondeterminism) return text;
  const std::string token = to_token(failure.schedule);
  if (token.size() > longest_token_shown) return text + "replay: explore with the same options, or call sim::replay\n";
  return text + "replay: explore with {.replay = \"" + token + "\"}\n";
}

}  // namespace reweave::sim
