#include <algorithm>
#include <sstream>

#include "engine/showplan/showplan.h"
#include "engine/showplan/sqlplan_operators.h"

namespace reweave::engine {
namespace sqlplan {
namespace {

constexpr std::uint64_t kilobyte = 1024;
/// The unit in which SQL Server counts writes to tempdb.
constexpr std::uint64_t tempdb_page_bytes = 8 * kilobyte;
constexpr std::size_t estimated_column_bytes = 8;

std::uint64_t in_units(std::uint64_t bytes, std::uint64_t unit) { return (bytes + unit - 1) / unit; }

/// Viewers show each operator's share of the total, so no cost may be 0.
double own_cost(const PlanNode& node) { return std::max(node.estimated_rows, 1.0); }

double subtree_cost(const PlanNode& root) {
  double cost = 0;
  for_each_node(root, [&](const PlanNode& node) { cost += own_cost(node); });
  return cost;
}

void add_spill_warning(Element rel_op, const PlanReport& report, const PlanNode& node) {
  const bool is_exchange = std::holds_alternative<Exchange>(node.operation);
  const auto threads = is_exchange ? report.profile->producers(node.id) : report.profile->threads(node.id);
  std::uint32_t spilled_threads = 0;
  std::uint64_t spilled_bytes = 0;
  std::uint64_t used_bytes = 0;
  for (const ThreadCounters& thread : threads) {
    if (thread.spilled_bytes == 0 && thread.overflows == 0) continue;
    ++spilled_threads;
    spilled_bytes += thread.spilled_bytes;
    used_bytes += thread.peak_memory;
  }
  if (spilled_threads == 0) return;

  Element warnings = rel_op.add("Warnings");
  warnings.add("SpillToTempDb").set("SpillLevel", is_exchange ? 0 : 1).set("SpilledThreadCount", spilled_threads);
  const std::uint64_t pages = in_units(spilled_bytes, tempdb_page_bytes);
  if (is_exchange) {
    warnings.add("ExchangeSpillDetails").set("WritesToTempDb", pages);
    return;
  }
  const std::uint64_t share = report.prepared.memory_share(report.prepared.branches().branch_of(node.id));
  const bool hashes =
      std::holds_alternative<HashJoin>(node.operation) || std::holds_alternative<HashAggregate>(node.operation);
  warnings.add(hashes ? "HashSpillDetails" : "SortSpillDetails")
      .set("GrantedMemoryKb", in_units(share * spilled_threads, kilobyte))
      .set("UsedMemoryKb", in_units(used_bytes, kilobyte))
      .set("WritesToTempDb", pages);
}

void add_counters(Element rel_op, const PlanReport& report, const PlanNode& node) {
  Element counters = rel_op.add("RunTimeInformation");
  // SQL Server numbers a branch's workers from 1.
  int number = report.prepared.branches().branch_of(node.id) == 0 ? 0 : 1;
  for (const ThreadCounters& thread : report.profile->threads(node.id)) {
    Element entry = counters.add("RunTimeCountersPerThread")
                        .set("Thread", number++)
                        .set("ActualRows", thread.rows)
                        .set("ActualEndOfScans", thread.ends)
                        .set("ActualExecutions", thread.executions);
    if (thread.pages > 0) entry.set("ActualLogicalReads", thread.pages);
    if (thread.peak_memory > 0) entry.set("UsedMemoryGrant", in_units(thread.peak_memory, kilobyte));
  }
}

void add_rel_op(Element parent, const PlanReport& report, const PlanNode& node) {
  const Branches& branches = report.prepared.branches();
  const bool parallel = branches[branches.branch_of(node.id)].parallel;
  Element rel_op = parent.add("RelOp")
                       .set("NodeId", node.id)
                       .set("Parallel", parallel || std::holds_alternative<Exchange>(node.operation))
                       .set("EstimateRows", node.estimated_rows)
                       .set("AvgRowSize", node.columns.size() * estimated_column_bytes)
                       .set("EstimateCPU", own_cost(node))
                       .set("EstimatedTotalSubtreeCost", subtree_cost(node));
  for (const char* unknown : {"EstimateIO", "EstimateRebinds", "EstimateRewinds"}) rel_op.set(unknown, 0);
  const Element outputs = rel_op.add("OutputList");
  for (const OutputColumn& column : node.columns) add_column(outputs, column.name);
  if (report.profile != nullptr) {
    add_spill_warning(rel_op, report, node);
    add_counters(rel_op, report, node);
  }
  add_operator(rel_op, node, [&](Element body, const PlanNode& input) { add_rel_op(body, report, input); });
}

void add_query_plan(Element statement, const PlanReport& report) {
  const PreparedPlan& prepared = report.prepared;
  const std::uint32_t branches = prepared.branches().concurrent();
  Element plan = statement.add("QueryPlan").set("DegreeOfParallelism", branches > 0 ? prepared.dop() : 1);
  if (branches > 0) {
    Element threads = plan.add("ThreadStat").set("Branches", branches);
    if (report.used_threads) threads.set("UsedThreads", *report.used_threads);
    threads.add("ThreadReservation").set("NodeId", 0).set("ReservedThreads", prepared.reserved_threads());
  }
  add_rel_op(plan, report, prepared.plan().root);
}

}  // namespace
}  // namespace sqlplan

std::string to_sqlplan(const PlanReport& report) {
  pugi::xml_document document;
  sqlplan::Element root(document.append_child("ShowPlanXML"));
  // The version of the format, and the build of SQL Server that wrote that version.
  root.set("xmlns", "http://schemas.microsoft.com/sqlserver/2004/07/showplan")
      .set("Version", "1.481")
      .set("Build", "14.0.1000.169");
  sqlplan::Element statement = root.add("BatchSequence").add("Batch").add("Statements").add("StmtSimple");
  statement.set("StatementId", 1)
      .set("StatementText", report.sql)
      .set("StatementType", "SELECT")
      .set("StatementEstRows", report.prepared.plan().root.estimated_rows)
      .set("StatementSubTreeCost", sqlplan::subtree_cost(report.prepared.plan().root));
  sqlplan::add_query_plan(statement, report);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace reweave::engine
