#include "props/harness/checkers/flow.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <utility>

namespace reweave::props {

using engine::EventKind;

void GrantChecker::start_run() {
  for (std::vector<Grant>& grants : grants_.all()) grants.clear();
}

void GrantChecker::finish_run(Ending /*ending*/) {
  for (engine::NodeId node = 0; node < plan_.plan().node_count; ++node) {
    if (std::holds_alternative<engine::Scan>(plan_.node(node).operation)) check_scan(node);
  }
}

void GrantChecker::check_scan(engine::NodeId scan) {
  sorted_.clear();
  for (const std::vector<Grant>& grants : grants_.of(scan)) sorted_.append_range(grants);
  std::ranges::sort(sorted_, {}, [](const Grant& grant) { return std::pair(grant.first, grant.task); });
  for (std::size_t i = 1; i < sorted_.size(); ++i) {
    const Grant& before = sorted_[i - 1];
    const Grant& grant = sorted_[i];
    if (grant.first < before.end) {
      audit_.report(
          FailureKind::page_grants, scan, "a page was granted twice",
          std::format("page {} went to {} and to {}", grant.first, to_string(before.task), to_string(grant.task)));
    } else if (grant.first > before.end && audit_.all_ended(scan)) {
      audit_.report(FailureKind::page_grants, scan, "a page was never granted",
                    std::format("nobody got page {}", before.end));
    }
  }
}

void ConservationChecker::finish_run(Ending ending) {
  if (ending != Ending::clean) return;
  for (engine::BranchId branch = 1; branch < plan_.branches().size(); ++branch)
    check_exchange(plan_.exchange_of(branch));
}

void ConservationChecker::check_exchange(const engine::ExchangeShape& exchange) {
  const auto report = [&](std::string_view rule, const std::string& detail) {
    audit_.report(FailureKind::row_conservation, exchange.node, rule, detail);
  };
  const engine::PlanNode& node = plan_.node(exchange.node);
  const engine::NodeId input = node.inputs.front().id;
  const std::span<const Flow> outputs = audit_.flows.of(exchange.node);
  const std::span<const std::uint64_t> sent = sent_.of(exchange.node);
  for (std::uint32_t worker = 0; worker < outputs.size(); ++worker) {
    const Flow& output = outputs[worker];
    if (output.ended && !audit_.all_ended(input)) {
      report("an exchange lost rows", std::format("{} saw the end of the stream, which a producer had not reached",
                                                  to_string(exchange.consumers[worker])));
    } else if (output.rows > sent[worker] || (output.ended && output.rows < sent[worker])) {
      report(output.rows < sent[worker] ? "an exchange lost rows" : "an exchange repeated rows",
             std::format("{} was sent {} rows, and output {}", to_string(exchange.consumers[worker]), sent[worker],
                         output.rows));
    }
  }
  if (!audit_.all_ended(exchange.node)) return;
  const bool broadcasts = std::get<engine::Exchange>(node.operation).routing == engine::Routing::broadcast;
  std::uint64_t due = 0;
  for (const Flow& produced : audit_.flows.of(input)) due += produced.rows * (broadcasts ? outputs.size() : 1);
  const std::uint64_t total = std::ranges::fold_left(sent, std::uint64_t{0}, std::plus());
  if (total == due) return;
  report(total < due ? "an exchange lost rows" : "an exchange repeated rows",
         std::format("its producers had {} rows to send, and sent {}", due, total));
}

BufferChecker::BufferChecker(Audit& audit)
    : Checker(audit), tasks_(std::size_t{plan_.branches().size()} * plan_.dop()), lanes_(tasks_.size() * plan_.dop()) {}

void BufferChecker::start_run() {
  std::ranges::fill(tasks_, TaskState{});
  std::ranges::fill(lanes_, 0);
  state_of(engine::thread_zero).running = true;
}

std::uint32_t& BufferChecker::lane(engine::TaskId producer, std::uint32_t consumer) {
  return lanes_[(std::size_t{producer.branch} * plan_.dop() + producer.worker) * plan_.dop() + consumer];
}

void BufferChecker::on_event(engine::TaskId task, const engine::Event& event) {
  switch (event.kind) {
    case EventKind::start:
    case EventKind::resume:
      state_of(task).running = true;
      break;
    case EventKind::exit:
    case EventKind::wait:
      state_of(task).running = false;
      break;
    case EventKind::send:
      check_send(task, event);
      break;
    case EventKind::receive:
      --lane({plan_.branches().producer_of(plan_.node(event.node)), static_cast<std::uint32_t>(event.first)},
             task.worker);
      break;
    case EventKind::overflow:
      check_overflow(task, event);
      break;
    default:
      break;
  }
}

void BufferChecker::check_send(engine::TaskId task, const engine::Event& event) {
  if (event.second < 1 || event.second > plan_.settings().packet_rows) {
    audit_.report(FailureKind::buffer_bound, event.node, "a packet is empty or too large",
                  std::format("{} sent {} rows, and packet_rows is {}", to_string(task), event.second,
                              plan_.settings().packet_rows));
  }
  const engine::ExchangeShape& exchange = plan_.exchange_of(task.branch);
  const auto consumer = static_cast<std::uint32_t>(event.first);
  const std::uint32_t packets = ++lane(task, consumer);
  if (std::exchange(state_of(task).may_overflow, false) || packets <= exchange.lane_packets) return;
  audit_.report(FailureKind::buffer_bound, event.node, "a lane holds more packets than it may",
                std::format("{}/{} packets wait between {} and {}", packets, exchange.lane_packets, to_string(task),
                            to_string(exchange.consumers[consumer])));
}

void BufferChecker::check_overflow(engine::TaskId task, const engine::Event& event) {
  state_of(task).may_overflow = true;
  if (!plan_.settings().exchange_spill) {
    audit_.report(FailureKind::buffer_bound, event.node, "a lane overflowed though exchange_spill is off",
                  to_string(task));
  } else if (std::ranges::count_if(tasks_, &TaskState::running) > 1) {
    audit_.report(FailureKind::buffer_bound, event.node, "a lane overflowed without a stall",
                  std::format("{} was not the only task that could run", to_string(task)));
  }
}

void BufferChecker::report_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) {
  audit_.report(FailureKind::buffer_bound, node.id, "a batch is empty or too large",
                std::format("{} output {} rows, and batch_rows is {}", to_string(task), output.rows,
                            plan_.settings().batch_rows));
}

}  // namespace reweave::props
