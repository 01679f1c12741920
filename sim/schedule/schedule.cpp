#include <reweave/sim/schedule.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "sim/support/hash.h"

namespace reweave::sim {
namespace {

constexpr auto op_names = std::to_array<std::string_view>(
    {"start", "spawn", "join", "yield", "sleep", "lock", "try_lock", "unlock", "lock_shared", "try_lock_shared",
     "unlock_shared", "wait", "wake", "notify_one", "notify_all", "load", "store", "update"});
static_assert(op_names.size() == static_cast<std::size_t>(Op::update) + 1);

constexpr auto event_kind_names = std::to_array<std::string_view>({"mark", "choice", "clock", "spurious"});
static_assert(event_kind_names.size() == static_cast<std::size_t>(Event::Kind::spurious) + 1);

template <class Enum, std::size_t N>
std::optional<Enum> parse_enumerator(const std::array<std::string_view, N>& names, std::string_view text) {
  const auto found = std::ranges::find(names, text);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace

std::uint64_t Schedule::digest() const {
  std::uint64_t hash = steps.size();
  for (const Step& step : steps) {
    hash = mix(hash, mix(std::uint64_t{step.task} << 8U | static_cast<unsigned>(step.op),
                         std::uint64_t{step.object} << 32U | step.value));
  }
  for (const Event& event : events) {
    std::uint64_t part = mix(event.step, static_cast<unsigned>(event.kind));
    for (const char* letter = event.label; *letter != '\0'; ++letter)
      part = part * 31 + static_cast<unsigned char>(*letter);
    for (const std::int64_t value : event.values) part = mix(part, static_cast<std::uint64_t>(value));
    hash = mix(hash, part);
  }
  return hash;
}

const char* intern(std::string_view text) {
  static std::mutex mutex;
  // Never destroyed, so that a label outlives every static object that holds one.
  static auto& texts = *new std::set<std::string, std::less<>>();
  const std::lock_guard lock(mutex);
  const auto known = texts.find(text);
  return (known != texts.end() ? known : texts.emplace(text).first)->c_str();
}

std::string_view to_string(Op op) { return op_names.at(static_cast<std::size_t>(op)); }
std::string_view to_string(Event::Kind kind) { return event_kind_names.at(std::to_underlying(kind)); }
std::optional<Op> parse_op(std::string_view text) { return parse_enumerator<Op>(op_names, text); }
std::optional<Event::Kind> parse_event_kind(std::string_view text) {
  return parse_enumerator<Event::Kind>(event_kind_names, text);
}

}  // namespace reweave::sim
