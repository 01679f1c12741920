#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "cli/view/page_data.h"
#include "engine/showplan/labels.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

using props::Json;

/// Records with the same fields, as one array a field.
class ColumnTable {
 public:
  explicit ColumnTable(std::vector<std::string> fields) : fields_(std::move(fields)), columns_(fields_.size()) {}

  void add(std::initializer_list<std::int64_t> record) {
    auto column = columns_.begin();
    for (const std::int64_t value : record) (column++)->push_back(value);
  }

  Json to_json() const {
    Json table;
    for (const auto& [field, column] : std::views::zip(fields_, columns_)) table[field] = column;
    return table;
  }

 private:
  std::vector<std::string> fields_;
  std::vector<std::vector<std::int64_t>> columns_;
};

std::int64_t or_none(std::optional<std::uint32_t> index) { return index ? std::int64_t{*index} : -1; }

/// For where there is no room for the whole phrase.
std::string_view brief_phrase(const engine::Event& wait) {
  static constexpr std::array phrases{"waits for a row",   "waits for space",    "waits for a request",
                                      "waits for a build", "waits for start-up", "waits for an exit",
                                      "waits to start"};
  return phrases.at(static_cast<std::size_t>(wait.first));
}

/// Each moment names an action: its kind and its phrase, which are stored once.
void add_moments_data(Json& data, const Drawing& drawing) {
  ColumnTable moments({"at", "lane", "action"});
  Json actions = Json::array();
  std::map<std::string, std::int64_t> known;
  for (const Moment& moment : drawing.timeline().moments) {
    const engine::Event& event = moment.what.event;
    const auto [entry, is_new] = known.try_emplace(drawing.phrase_of(moment), std::ssize(known));
    if (is_new) actions.push_back({{"kind", label_of(event.kind)}, {"phrase", engine::displayable(entry->first)}});
    if (is_new && event.kind == engine::EventKind::wait) actions.back()["brief"] = brief_phrase(event);
    moments.add({moment.at, moment.lane, entry->second});
  }
  data["moments"] = moments.to_json();
  data["actions"] = std::move(actions);
}

Json lanes_data(const Timeline& timeline) {
  Json lanes = Json::array();
  for (const auto& [task, spans] : timeline.lanes) {
    ColumnTable table({"begin", "end", "wait"});
    for (const Span& span : spans) table.add({span.begin, span.end, or_none(span.wait)});
    lanes.push_back(
        {{"name", to_string(task)}, {"branch", task.branch}, {"worker", task.worker}, {"spans", table.to_json()}});
  }
  return lanes;
}

std::size_t count_used_threads(const Timeline& timeline) {
  std::set<std::int64_t> threads;
  for (const Moment& moment : timeline.moments) {
    if (moment.what.event.kind == engine::EventKind::start) threads.insert(moment.what.event.first);
  }
  return threads.size();
}

}  // namespace

Json timeline_data(const Drawing& drawing) {
  const Timeline& timeline = drawing.timeline();
  ColumnTable packets({"sent", "left", "consumer"});
  for (const PacketTrip& packet : timeline.packets) packets.add({packet.sent, or_none(packet.left), packet.consumer});
  ColumnTable turns({"lane", "firstStep", "steps", "preempted"});
  for (const Turn& turn : timeline.turns) turns.add({turn.lane, turn.first_step, turn.steps, turn.preempted ? 1 : 0});

  Json data{{"steps", timeline.steps},
            {"ticksPerStep", ticks_per_step},
            {"faultStep", or_none(timeline.fault_step)},
            {"usedThreads", count_used_threads(timeline)},
            {"lanes", lanes_data(timeline)},
            {"packets", packets.to_json()},
            {"turns", turns.to_json()}};
  add_moments_data(data, drawing);
  return data;
}

}  // namespace reweave::cli
