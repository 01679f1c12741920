#include <array>
#include <format>
#include <ranges>
#include <vector>

#include "engine/plan/describe.h"
#include "engine/showplan/labels.h"
#include "engine/showplan/showplan.h"

namespace reweave::engine {
namespace {

constexpr std::size_t dot_line_characters = 48;
constexpr std::size_t dot_title_characters = 600;

/// A string in which neither Graphviz's escapes nor its entities take effect.
std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char character : text) {
    switch (character) {
      case '"':
        result += "\\\"";
        break;
      case '\\':
        result += "\\\\";
        break;
      case '&':
        result += "&amp;";
        break;
      case '\n':
        result += "\\n";
        break;
      case '\r':
        break;
      default:
        result += character;
    }
  }
  return result + '"';
}

std::string_view dot_fill(BranchId branch) {
  static constexpr std::array fills{"#dcebfa", "#fde8cc", "#d8f0e4", "#f6dfec", "#e7e1f8", "#f7f2c8"};
  return branch == 0 ? "#eceef1" : fills.at((branch - 1) % fills.size());
}

std::string dot_counters(const Profile& profile, NodeId node) {
  std::vector<std::string> rows;
  std::uint64_t spilled_bytes = 0;
  for (const ThreadCounters& thread : profile.threads(node)) {
    rows.push_back(std::to_string(thread.rows));
    spilled_bytes += thread.spilled_bytes;
  }
  for (const ThreadCounters& producer : profile.producers(node)) spilled_bytes += producer.spilled_bytes;
  std::string text = std::format("rows: {:s}{}", std::views::join_with(rows, std::string_view(" | ")),
                                 profile.is_skewed(node) ? " (skewed)" : "");
  return spilled_bytes == 0 ? text : std::format("{}\nspilled {} bytes", text, spilled_bytes);
}

std::string dot_node(const PlanReport& report, const PlanNode& node) {
  std::vector<std::string> lines{std::format("{} (node {})", operator_name(node), node.id),
                                 displayable(operator_detail(node), dot_line_characters),
                                 report.profile != nullptr
                                     ? dot_counters(*report.profile, node.id)
                                     : std::format("estimated rows: {:.0f}", node.estimated_rows)};
  std::erase(lines, "");
  return std::format("    n{} [label={}{}];\n", node.id,
                     dot_string(std::ranges::to<std::string>(std::views::join_with(lines, '\n'))),
                     std::holds_alternative<Exchange>(node.operation) ? ", peripheries=2" : "");
}

std::string dot_cluster(const PlanReport& report, BranchId branch) {
  std::string text = std::format("  subgraph cluster_{} {{\n    label={}; fillcolor=\"{}\";\n", branch,
                                 dot_string(branch_label(report.prepared, branch)), dot_fill(branch));
  for_each_node(report.prepared.plan().root, [&](const PlanNode& node) {
    if (report.prepared.branches().branch_of(node.id) == branch) text += dot_node(report, node);
  });
  return text + "  }\n";
}

std::string dot_edges(const PlanNode& node) {
  const auto* exchange = std::get_if<Exchange>(&node.operation);
  const std::string look =
      exchange == nullptr ? "" : std::format(" [label={}, penwidth=2]", dot_string(routing_label(*exchange)));
  std::string text;
  for (const PlanNode& input : node.inputs) text += std::format("  n{} -> n{}{};\n", node.id, input.id, look);
  return text;
}

}  // namespace

std::string to_dot(const PlanReport& report) {
  const PreparedPlan& prepared = report.prepared;
  std::string title =
      std::format("{}\nDOP {}, branches {}, reserved threads {}", displayable(report.sql, dot_title_characters),
                  prepared.dop(), prepared.branches().concurrent(), prepared.reserved_threads());
  if (report.used_threads) title += std::format(", used threads {}", *report.used_threads);

  std::string text = std::format(R"(digraph plan {{
  graph [label={}, labelloc=t, rankdir=LR, fontname=Helvetica, style="rounded,filled", penwidth=0];
  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11];
  edge [dir=back, fontname=Helvetica, fontsize=10];
)",
                                 dot_string(title));
  for (BranchId branch = 0; branch < prepared.branches().size(); ++branch) text += dot_cluster(report, branch);
  for_each_node(prepared.plan().root, [&](const PlanNode& node) { text += dot_edges(node); });
  return text + "}\n";
}

}  // namespace reweave::engine
