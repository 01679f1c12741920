#include "engine/parallel/event.h"

#include <algorithm>
#include <array>
#include <utility>

namespace reweave::engine {
namespace {

constexpr std::array event_labels{"start",    "exit",  "grant", "send",   "receive",
                                  "overflow", "close", "wait",  "resume", "spill"};

}  // namespace

const char* label_of(EventKind kind) { return event_labels[std::to_underlying(kind)]; }

std::optional<EventKind> event_kind_of(std::string_view label) {
  const auto* found = std::find(event_labels.begin(), event_labels.end(), label);
  if (found == event_labels.end()) return std::nullopt;
  return static_cast<EventKind>(found - event_labels.begin());
}

void emit(Observer* observer, TaskId task, const Event& event) {
  sync::mark(label_of(event.kind), event.node, event.first, event.second, event.third);
  if (observer != nullptr) observer->on_event(task, event);
}

}  // namespace reweave::engine
