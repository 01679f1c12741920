#include <map>
#include <nlohmann/json.hpp>

#include "cli/view/drawing.h"
#include "cli/view/view.h"
#include "engine/showplan/labels.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

using props::Json;

double microseconds(Tick ticks) { return static_cast<double>(ticks) / ticks_per_step; }

/// A branch is a process, and each of its tasks a thread. Their numbers count from 1, since 0 means the kernel.
class PerfettoWriter {
 public:
  explicit PerfettoWriter(const Drawing& drawing) : drawing_(drawing), timeline_(drawing.timeline()) {}

  Json write() && {
    for (LaneId lane = 0; lane < timeline_.lanes.size(); ++lane) add_lane(lane);
    add_moments();
    add_buffer_counters();
    for (const Turn& turn : timeline_.turns) {
      if (turn.preempted) add("i", turn.lane, (turn.first_step + turn.steps) * ticks_per_step, "preempted");
    }
    return std::move(events_);
  }

 private:
  Json& add(std::string_view phase, LaneId lane, Tick at, std::string_view name) {
    return events_.emplace_back(Json{{"ph", phase},
                                     {"pid", timeline_.lanes[lane].task.branch + 1},
                                     {"tid", first_thread_id + lane},
                                     {"ts", microseconds(at)},
                                     {"name", engine::displayable(name)}});
  }

  void add_lane(LaneId lane) {
    const auto& [task, spans] = timeline_.lanes[lane];
    if (task.worker == 0)
      add("M", lane, 0, "process_name")["args"]["name"] = branch_label(drawing_.plan(), task.branch);
    add("M", lane, 0, "thread_name")["args"]["name"] = to_string(task);
    for (const Span& span : spans) {
      const std::string name = span.wait ? drawing_.phrase_of(timeline_.moments[*span.wait]) : "runs";
      add("X", lane, span.begin, name)["dur"] = microseconds(span.end - span.begin);
    }
  }

  /// A packet is a flow from its send to its receive. Waits are already there as spans.
  void add_moments() {
    std::map<std::uint32_t, Json> flows;
    for (const PacketTrip& packet : timeline_.packets) {
      if (!packet.left || timeline_.moments[*packet.left].what.event.kind != engine::EventKind::receive) continue;
      flows[packet.sent] = {{"bind_id", packet.sent + 1}, {"flow_out", true}};
      flows[*packet.left] = {{"bind_id", packet.sent + 1}, {"flow_in", true}};
    }
    for (std::uint32_t index = 0; index < timeline_.moments.size(); ++index) {
      const Moment& moment = timeline_.moments[index];
      const engine::EventKind kind = moment.what.event.kind;
      if (kind == engine::EventKind::wait || kind == engine::EventKind::resume) continue;
      Json& event = add("X", moment.lane, moment.at, drawing_.phrase_of(moment));
      event.update({{"dur", 0}, {"cat", label_of(kind)}});
      if (const auto flow = flows.find(index); flow != flows.end()) event.update(flow->second);
    }
  }

  void add_buffer_counters() {
    std::map<std::uint32_t, int> changes;
    for (const PacketTrip& packet : timeline_.packets) {
      ++changes[packet.sent];
      if (packet.left) --changes[*packet.left];
    }
    std::map<engine::NodeId, int> packets;
    for (const auto& [index, change] : changes) {
      const Moment& moment = timeline_.moments[index];
      const engine::NodeId exchange = moment.what.event.node;
      const engine::BranchId producers = drawing_.plan().branches().producer_of(drawing_.plan().node(exchange));
      add("C", *timeline_.lane_of({producers, 0}), moment.at,
          props::node_name(drawing_.plan(), exchange))["args"] = {{"packets", packets[exchange] += change}};
    }
  }

  /// Above the number of any branch, since a thread with a process's number is taken for its main thread.
  static constexpr std::uint32_t first_thread_id = 10'000;

  const Drawing& drawing_;
  const Timeline& timeline_;
  Json events_ = Json::array();
};

}  // namespace

std::string to_perfetto(const props::Trace& trace, std::string_view title) {
  Json file{{"otherData", {{"trace", engine::displayable(title)}, {"sql", engine::displayable(trace.sql)}}}};
  file["traceEvents"] = trace.plan.empty() ? Json::array() : PerfettoWriter(Drawing(trace)).write();
  return file.dump() + "\n";
}

}  // namespace reweave::cli
