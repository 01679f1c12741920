#include "cli/commands/running/plan_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "engine/plan/describe.h"
#include "engine/plan/plan_json.h"
#include "engine/run/profile.h"

namespace reweave::cli {
namespace {

using engine::PlanNode;
using engine::PlanReport;
using engine::ThreadCounters;
using Threads = std::span<const ThreadCounters>;

struct CounterName {
  std::string_view name;
  std::uint64_t ThreadCounters::* field;
  std::string (*format)(std::uint64_t) = with_commas;
};

constexpr std::array counter_names{
    CounterName{"rows", &ThreadCounters::rows},
    CounterName{"grants", &ThreadCounters::grants},
    CounterName{"pages", &ThreadCounters::pages},
    CounterName{"packets", &ThreadCounters::packets},
    CounterName{"waits", &ThreadCounters::waits},
    CounterName{"overflows", &ThreadCounters::overflows},
    CounterName{"spilled_bytes", &ThreadCounters::spilled_bytes, format_bytes},
    CounterName{"peak_memory", &ThreadCounters::peak_memory, format_bytes},
};

std::uint64_t total_of(Threads threads, std::uint64_t ThreadCounters::* field) {
  std::uint64_t total = 0;
  for (const ThreadCounters& thread : threads) total += thread.*field;
  return total;
}

std::string branch_label(const engine::PreparedPlan& prepared, engine::BranchId branch) {
  if (branch == 0) return "thread zero";
  return prepared.branches()[branch].parallel ? std::to_string(branch) : std::format("{} (serial)", branch);
}

void add_tree_rows(const PlanReport& report, const PlanNode& node, const std::string& twig, const std::string& trunk,
                   TextTable& table) {
  const auto estimate = static_cast<std::uint64_t>(std::round(std::min(node.estimated_rows, 1e18)));
  std::vector<std::string> cells{std::to_string(node.id), twig + std::string(operator_name(node)),
                                 branch_label(report.prepared, report.prepared.branches().branch_of(node.id)),
                                 with_commas(estimate)};
  if (report.profile != nullptr)
    cells.push_back(with_commas(total_of(report.profile->threads(node.id), &ThreadCounters::rows)));
  cells.push_back(printable(operator_detail(node)));
  table.add_row(std::move(cells));
  for (const PlanNode& input : node.inputs) {
    const bool last = &input == &node.inputs.back();
    add_tree_rows(report, input, trunk + (last ? "└ " : "├ "), trunk + (last ? "  " : "│ "), table);
  }
}

void print_tree(const PlanReport& report) {
  constexpr auto right = TextTable::Align::right;
  std::vector<TextTable::Column> columns{{"node", right}, {"operator"}, {"branch"}, {"estimate", right}};
  if (report.profile != nullptr) columns.push_back({"rows", right});
  columns.push_back({"detail"});
  TextTable table(std::move(columns));
  add_tree_rows(report, report.prepared.plan().root, "", "", table);
  table.print();
}

/// A line for each counter that is not all zeros. Only the first carries the label.
void add_counter_rows(std::string label, Threads threads, std::uint32_t dop, TextTable& table) {
  for (const CounterName& counter : counter_names) {
    if (counter.field != &ThreadCounters::rows && total_of(threads, counter.field) == 0) continue;
    std::vector<std::string> cells{std::exchange(label, ""), std::string(counter.name)};
    for (const ThreadCounters& thread : threads) cells.push_back(counter.format(thread.*counter.field));
    cells.resize(2 + dop);
    table.add_row(std::move(cells));
  }
}

void print_threads(const PlanReport& report) {
  const std::uint32_t dop = report.prepared.reserved_threads() == 0 ? 1 : report.prepared.dop();
  std::vector<TextTable::Column> columns{{"operator"}, {"counter"}};
  for (std::uint32_t worker = 0; worker < dop; ++worker) {
    columns.push_back({std::format("worker {}", worker), TextTable::Align::right});
  }
  TextTable table(std::move(columns));
  for_each_node(report.prepared.plan().root, [&](const PlanNode& node) {
    add_counter_rows(std::format("{} {}", node.id, operator_name(node)), report.profile->threads(node.id), dop, table);
    if (const Threads producers = report.profile->producers(node.id); !producers.empty()) {
      add_counter_rows(std::format("{} (its producers)", node.id), producers, dop, table);
    }
  });
  table.print();
}

/// Names each operator at which skew begins; those above it only inherit it.
void print_skew(const PlanReport& report) {
  const engine::Profile& profile = *report.profile;
  for_each_node(report.prepared.plan().root, [&](const PlanNode& node) {
    const bool inherits =
        profile.producers(node.id).empty() &&
        std::ranges::any_of(node.inputs, [&](const PlanNode& input) { return profile.is_skewed(input.id); });
    if (!profile.is_skewed(node.id) || inherits) return;
    const Threads threads = profile.threads(node.id);
    const auto busiest = std::ranges::max_element(threads, {}, &ThreadCounters::rows);
    print_line(styled(std::format("skew: at node {} ({}), worker {} has {} of {} rows", node.id, operator_name(node),
                                  busiest - threads.begin(), with_commas(busiest->rows),
                                  with_commas(total_of(threads, &ThreadCounters::rows))),
                      Style::warning));
  });
}

void print_text_plan(const PlanReport& report) {
  print_tree(report);
  if (report.profile != nullptr) {
    print_line();
    print_threads(report);
  }
  print_line();
  const engine::PreparedPlan& prepared = report.prepared;
  if (prepared.reserved_threads() == 0) {
    print_line("serial plan: thread zero runs it all");
    return;
  }
  print_line(std::format("DOP {}, branches {}, reserved threads {}{}", prepared.dop(), prepared.branches().concurrent(),
                         prepared.reserved_threads(),
                         report.used_threads ? std::format(", used threads {}", *report.used_threads) : ""));
  if (report.profile != nullptr) print_skew(report);
}

nlohmann::ordered_json counters_json(Threads threads) {
  auto all = nlohmann::ordered_json::array();
  for (const ThreadCounters& thread : threads) {
    auto& counters = all.emplace_back();
    for (const CounterName& counter : counter_names) counters[std::string(counter.name)] = thread.*counter.field;
  }
  return all;
}

nlohmann::ordered_json operator_json(const PlanReport& report, const PlanNode& node) {
  nlohmann::ordered_json entry{
      {"node", node.id}, {"operator", operator_name(node)}, {"branch", report.prepared.branches().branch_of(node.id)}};
  if (report.profile == nullptr) return entry;
  entry["skewed"] = report.profile->is_skewed(node.id);
  entry["threads"] = counters_json(report.profile->threads(node.id));
  if (const Threads producers = report.profile->producers(node.id); !producers.empty()) {
    entry["producers"] = counters_json(producers);
  }
  return entry;
}

}  // namespace

std::vector<std::string> plan_formats() { return {"text", "dot", "sqlplan", "plan"}; }

void print_plan(const PlanReport& report, std::string_view format) {
  if (format == "text") {
    print_text_plan(report);
  } else if (format == "plan") {
    print_line(plan_to_json(report.prepared.plan()));
  } else {
    print(format == "dot" ? to_dot(report) : to_sqlplan(report));
  }
}

nlohmann::ordered_json plan_summary(const PlanReport& report) {
  const engine::PreparedPlan& prepared = report.prepared;
  nlohmann::ordered_json summary{{"dop", prepared.dop()},
                                 {"branches", prepared.branches().concurrent()},
                                 {"reserved_threads", prepared.reserved_threads()}};
  if (report.used_threads) summary["used_threads"] = *report.used_threads;
  summary["plan"] = nlohmann::ordered_json::parse(plan_to_json(prepared.plan()));
  auto& operators = summary["operators"];
  for_each_node(prepared.plan().root, [&](const PlanNode& node) { operators.push_back(operator_json(report, node)); });
  return summary;
}

}  // namespace reweave::cli
