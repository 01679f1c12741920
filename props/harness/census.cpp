#include "props/harness/census.h"

#include <format>
#include <set>

#include "engine/plan/describe.h"

namespace reweave::props {
namespace {

using engine::AggregatePhase;
using engine::ExchangeKind;
using engine::JoinKind;
using engine::Routing;

std::string join_shape(std::string_view method, JoinKind kind) {
  return std::format("{} join: {}", method, name_of(kind));
}

std::string aggregate_shape(std::string_view method, AggregatePhase phase) {
  constexpr std::string_view phases[] = {"complete", "partial", "global"};
  return std::format("{} aggregate: {}", method, phases[static_cast<std::size_t>(phase)]);
}

std::string exchange_shape(ExchangeKind kind, Routing routing, bool merging) {
  const std::string_view prefix = merging ? "merging " : "";
  if (kind == ExchangeKind::gather) return std::format("{}gather", prefix);
  if (kind == ExchangeKind::distribute) return std::format("distribute: {}", name_of(routing));
  return std::format("{}repartition: {}", prefix, name_of(routing));
}

std::string scan_shape(bool parallel, bool index, bool seek) {
  return std::format("{} {}: {}", index ? "index" : "table", seek ? "seek" : "scan", parallel ? "parallel" : "serial");
}

struct ShapeCollector {
  std::set<std::string> shapes;

  void operator()(const engine::Scan& scan) {
    shapes.insert(scan_shape(scan.parallel, scan.index.has_value(), scan.seek.has_value()));
    if (scan.partition) shapes.emplace("scan of a partition");
    if (!scan.bitmaps.empty()) shapes.emplace("scan with a bitmap");
  }
  void operator()(const engine::ConstantScan&) { shapes.emplace("constant scan"); }
  void operator()(const engine::Filter&) { shapes.emplace("filter"); }
  void operator()(const engine::Project&) { shapes.emplace("project"); }
  void operator()(const engine::Sort&) { shapes.emplace("sort"); }
  void operator()(const engine::Top&) { shapes.emplace("top"); }
  void operator()(const engine::Concat&) { shapes.emplace("concatenation"); }
  void operator()(const engine::Segment&) { shapes.emplace("segment"); }
  void operator()(const engine::Window&) { shapes.emplace("window"); }
  void operator()(const engine::HashJoin& join) { shapes.insert(join_shape("hash", join.kind)); }
  void operator()(const engine::MergeJoin& join) { shapes.insert(join_shape("merge", join.kind)); }
  void operator()(const engine::LoopJoin& join) { shapes.insert(join_shape("loop", join.kind)); }
  void operator()(const engine::HashAggregate& group) { shapes.insert(aggregate_shape("hash", group.phase)); }
  void operator()(const engine::StreamAggregate& group) { shapes.insert(aggregate_shape("stream", group.phase)); }
  void operator()(const engine::Exchange& exchange) {
    shapes.insert(exchange_shape(exchange.kind, exchange.routing, !exchange.order.empty()));
  }
};

template <class Labels>
std::vector<std::string> missing_from(const Counts& counts, const Labels& known) {
  std::vector<std::string> missing;
  for (const auto& label : known) {
    if (!counts.contains(label)) missing.emplace_back(label);
  }
  return missing;
}

}  // namespace

void add_count(Counts& counts, std::string_view label, std::uint64_t count) {
  const auto entry = counts.find(label);
  (entry != counts.end() ? entry->second : counts[std::string(label)]) += count;
}

void add_counts(Counts& counts, const Counts& more) {
  for (const auto& [label, count] : more) counts[label] += count;
}

void Census::add_plan(const engine::Plan& plan) {
  ShapeCollector collector;
  for_each_node(plan.root, [&](const engine::PlanNode& node) { std::visit(collector, node.operation); });
  for (const std::string& shape : collector.shapes) add_count(shapes, shape);
}

void Census::add_run(const sim::Outcome& outcome) {
  for (const sim::ProbeCount& probe : outcome.probes) add_count(probes, probe.label, probe.count);
}

void Census::observe(HarnessOptions& options) {
  options.on_plan = [this](const Planned& planned) { add_plan(planned.prepared.plan()); };
  options.on_run = [this](const Planned&, const sim::Outcome& outcome) { add_run(outcome); };
}

Census& Census::operator+=(const Census& other) {
  add_counts(shapes, other.shapes);
  add_counts(probes, other.probes);
  return *this;
}

std::vector<std::string> Census::missed_shapes() const { return missing_from(shapes, known_shapes()); }
std::vector<std::string> Census::missed_probes() const { return missing_from(probes, known_probes()); }

std::vector<std::string> known_shapes() {
  using enum JoinKind;
  std::set<std::string> shapes{"scan of a partition",
                               "scan with a bitmap",
                               "constant scan",
                               "filter",
                               "project",
                               "sort",
                               "top",
                               "concatenation",
                               "segment",
                               "window"};
  for (const bool first : {false, true}) {
    for (const bool second : {false, true})
      shapes.insert({scan_shape(first, second, false), scan_shape(first, second, true)});
    shapes.insert(exchange_shape(ExchangeKind::gather, {}, first));
    for (const Routing routing : {Routing::hash, Routing::round_robin, Routing::broadcast, Routing::range}) {
      shapes.insert({exchange_shape(ExchangeKind::repartition, routing, first),
                     exchange_shape(ExchangeKind::distribute, routing, first)});
    }
  }
  shapes.insert(exchange_shape(ExchangeKind::distribute, Routing::demand, false));
  for (const JoinKind kind : {inner, left_outer, left_semi, left_anti}) {
    shapes.insert({join_shape("hash", kind), join_shape("merge", kind), join_shape("loop", kind)});
  }
  for (const JoinKind kind : {right_outer, full_outer})
    shapes.insert({join_shape("hash", kind), join_shape("merge", kind)});
  for (const JoinKind kind : {left_exists, right_semi, right_anti, right_exists, right_in})
    shapes.insert(join_shape("hash", kind));
  for (const JoinKind kind : {left_exists, left_in}) shapes.insert(join_shape("loop", kind));
  for (const AggregatePhase phase : {AggregatePhase::complete, AggregatePhase::partial, AggregatePhase::global}) {
    shapes.insert({aggregate_shape("hash", phase), aggregate_shape("stream", phase)});
  }
  return {std::from_range, shapes};
}

}  // namespace reweave::props
