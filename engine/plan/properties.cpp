#include "engine/plan/properties.h"

#include <algorithm>

#include "engine/plan/columns.h"
#include "engine/plan/join_kind.h"
#include "engine/plan/overloaded.h"

namespace reweave::engine {
namespace {

/// A small table's columns can ascend by chance, and a saved plan should stay valid while its case is shrunk.
constexpr std::uint32_t fewest_rows_to_ascend_by_design = 10'000;

template <typename AnyKey>
std::vector<AnyKey> with_effective_collations(std::vector<AnyKey> keys, const PlanNode& node) {
  for (AnyKey& key : keys) key.collation = effective_collation(key.collation, node.columns[key.column].type);
  return keys;
}

/// Which of a node's output columns are equal to which of its inputs' columns, and so to each other.
class Lineage {
 public:
  Lineage(const PlanNode& node, const std::vector<Properties>& all) : node_(node), all_(all) {
    if (node.inputs.empty()) return;
    classes_ = all[node.inputs[0].id].first_equal;
    if (const Join* join = as_join(node)) add_right_input(*join);
  }

  /// The first output column that stands for an input's column, under a collation.
  std::optional<ColumnIndex> find(std::size_t input, ColumnIndex column, Collation collation) const {
    for (ColumnIndex output = 0; output < node_.columns.size(); ++output) {
      if (class_of_output(output, collation) == class_of(input, column)) return output;
    }
    return std::nullopt;
  }

  std::vector<ColumnIndex> first_equal() const {
    std::vector<std::optional<ColumnIndex>> classes;
    std::vector<ColumnIndex> first(node_.columns.size());
    for (ColumnIndex output = 0; output < first.size(); ++output) {
      // Whatever their collations, a group's keys come from one of its rows, so equal columns stay equal.
      const std::optional<ColumnOrigin> origin = origin_of(node_, output);
      const auto own =
          classes.emplace_back(origin ? std::optional(class_of(origin->input, origin->column)) : std::nullopt);
      first[output] = own ? static_cast<ColumnIndex>(std::ranges::find(classes, own) - classes.begin()) : output;
    }
    return first;
  }

  /// As much of the input's order as the output's columns show.
  std::vector<SortKey> order_of(std::size_t input) const { return shown_keys(input, properties_of(input).order); }

  /// Gives `result` the distribution of an input, if the output's columns show it.
  void carry_distribution(std::size_t input, Properties& result) const {
    const Properties& source = properties_of(input);
    std::vector<Key> keys = shown_keys(input, source.keys);
    if (keys.size() < source.keys.size()) return;
    result.distribution = source.distribution;
    result.keys = std::move(keys);
    result.boundaries = source.boundaries;
  }

  const Properties& properties_of(std::size_t input) const { return all_[node_.inputs[input].id]; }

 private:
  void add_right_input(const Join& join) {
    const auto left_width = static_cast<ColumnIndex>(classes_.size());
    for (const ColumnIndex first : properties_of(1).first_equal) classes_.push_back(left_width + first);
    for (const JoinKey& key : join.keys) {
      const Collation collation = effective_collation(key.collation, node_.inputs[0].columns[key.left].type);
      if (join.kind != JoinKind::inner || collation != Collation::binary) continue;
      std::ranges::replace(classes_, class_of(1, key.right), class_of(0, key.left));
    }
  }

  ColumnIndex class_of(std::size_t input, ColumnIndex column) const {
    return classes_[input == 0 ? column : node_.inputs[0].columns.size() + column];
  }

  std::optional<ColumnIndex> class_of_output(ColumnIndex output, Collation collation) const {
    const std::optional<ColumnOrigin> origin = origin_of(node_, output);
    if (!origin) return std::nullopt;
    // A group's key is one of several values that its own collation alone holds equal.
    if (const Aggregate* aggregate = as_aggregate(node_)) {
      const Collation own = effective_collation(aggregate->keys[output].collation, node_.columns[output].type);
      if (own != Collation::binary && own != collation && !is_also_binary_key(*aggregate, output)) return std::nullopt;
    }
    return class_of(origin->input, origin->column);
  }

  bool is_also_binary_key(const Aggregate& aggregate, ColumnIndex output) const {
    return std::ranges::any_of(aggregate.keys, [&](const Key& key) {
      return key.collation == Collation::binary &&
             class_of(0, key.column) == class_of(0, aggregate.keys[output].column);
    });
  }

  template <typename AnyKey>
  std::vector<AnyKey> shown_keys(std::size_t input, const std::vector<AnyKey>& keys) const {
    std::vector<AnyKey> shown;
    for (AnyKey key : keys) {
      const std::optional<ColumnIndex> output = find(input, key.column, key.collation);
      if (!output) break;
      key.column = *output;
      shown.push_back(key);
    }
    return shown;
  }

  const PlanNode& node_;
  const std::vector<Properties>& all_;
  /// For each column of the first input, and then of a join's second, one column that stands for all its equals.
  std::vector<ColumnIndex> classes_;
};

void derive_for_exchange(const PlanNode& node, const Exchange& exchange, Properties& result) {
  result.order = with_effective_collations(exchange.order, node);
  if (exchange.kind == ExchangeKind::gather) return;
  if (exchange.routing == Routing::broadcast) result.distribution = Distribution::replicated;
  if (exchange.routing == Routing::hash) result.distribution = Distribution::hashed;
  if (exchange.routing == Routing::range) {
    result.distribution = Distribution::ranged;
    result.boundaries = exchange.boundaries;
  }
  if (result.is_keyed()) result.keys = with_effective_collations(exchange.keys, node);
}

void derive_for_join(const PlanNode& node, const Join& join, const Lineage& lineage, Properties& result) {
  if (!std::holds_alternative<HashJoin>(node.operation) && keeps_values_of_input(join.kind, 0)) {
    result.order = lineage.order_of(0);
  }
  const auto is_replicated = [&](std::size_t input) {
    return lineage.properties_of(input).distribution == Distribution::replicated;
  };
  if (std::holds_alternative<LoopJoin>(node.operation) || (is_replicated(0) && is_replicated(1))) {
    return lineage.carry_distribution(0, result);
  }
  for (const std::size_t input : {0, 1}) {
    if (!result.is_keyed() && !is_replicated(input) && keeps_values_of_input(join.kind, input)) {
      lineage.carry_distribution(input, result);
    }
  }
}

/// A concatenation has what all its inputs have.
void derive_for_concat(const PlanNode& node, const std::vector<Properties>& all, Properties& result) {
  const auto every_input = [&](const auto& holds) {
    return std::ranges::all_of(node.inputs, [&](const PlanNode& input) { return holds(all[input.id]); });
  };
  const auto width = static_cast<ColumnIndex>(node.columns.size());
  const auto first_column_where = [&](const auto& holds) {
    ColumnIndex column = 0;
    while (column < width && !every_input([&](const Properties& input) { return holds(input, column); })) ++column;
    return column;
  };
  for (ColumnIndex column = 0; column < width; ++column) {
    result.first_equal[column] =
        first_column_where([&](const Properties& input, ColumnIndex other) { return input.are_equal(column, other); });
  }

  const Properties& first = all[node.inputs[0].id];
  const auto is_placed_alike = [&](const Properties& input) {
    return input.distribution == first.distribution && input.keys.size() == first.keys.size() &&
           input.boundaries == first.boundaries;
  };
  if (!every_input(is_placed_alike)) return;
  std::vector<Key> keys = first.keys;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].column = first_column_where([&](const Properties& input, ColumnIndex column) {
      return input.are_equal(input.keys[i].column, column) && input.keys[i].collation == keys[i].collation;
    });
    if (keys[i].column == width) return;
  }
  result.distribution = first.distribution;
  result.keys = std::move(keys);
  result.boundaries = first.boundaries;
}

void derive_subtree(const PlanNode& node, bool is_parallel, std::vector<Properties>& all) {
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    derive_subtree(node.inputs[i], is_input_parallel(node, i, is_parallel), all);
  }
  const Lineage lineage(node, all);
  Properties& result = all[node.id];
  result.first_equal = lineage.first_equal();
  result.distribution = is_parallel ? Distribution::scattered : Distribution::serial;
  const auto read_by_every_thread = [&] {
    if (is_parallel) result.distribution = Distribution::replicated;
  };
  if (const Join* join = as_join(node)) return derive_for_join(node, *join, lineage, result);
  match(
      node.operation,
      [&](const Scan& scan) {
        result.order = order_of_scan(scan, std::span(scan.reads).first(node.columns.size()));
        if (!scan.parallel) read_by_every_thread();
      },
      [&](const ConstantScan&) { read_by_every_thread(); },
      [&](const Exchange& exchange) { derive_for_exchange(node, exchange, result); },
      [&](const Concat&) { derive_for_concat(node, all, result); },
      [&](const Sort& sort) {
        result.order = with_effective_collations(sort.keys, node);
        lineage.carry_distribution(0, result);
      },
      [&](const HashAggregate&) { lineage.carry_distribution(0, result); },
      [&](const auto&) {
        result.order = lineage.order_of(0);
        lineage.carry_distribution(0, result);
      });
}

}  // namespace

std::vector<SortKey> order_of_scan(const Scan& scan, std::span<const ColumnIndex> columns) {
  const Table& table = *scan.table;
  std::vector<SortKey> order;
  for (SortKey key : std::span(table.schema().keys_of(scan.index)).subspan(scan.seek ? scan.seek->prefix.size() : 0)) {
    const auto output = std::ranges::find(columns, key.column);
    if (output == columns.end()) break;
    key.collation = effective_collation(key.collation, table.type(key.column));
    key.column = static_cast<ColumnIndex>(output - columns.begin());
    order.push_back(key);
  }
  if (!order.empty() || scan.index || table.rows() < fewest_rows_to_ascend_by_design) return order;
  for (ColumnIndex output = 0; output < columns.size(); ++output) {
    const ColumnStatistics& statistics = table.statistics(columns[output]);
    if (statistics.ascending && statistics.min != statistics.max) order.push_back({output});
  }
  return order;
}

bool is_input_parallel(const PlanNode& node, std::size_t input, bool node_is_parallel) {
  if (const auto* exchange = std::get_if<Exchange>(&node.operation)) return exchange->kind != ExchangeKind::distribute;
  return node_is_parallel && !(input == 1 && std::holds_alternative<LoopJoin>(node.operation));
}

std::vector<Properties> derive_properties(const Plan& plan) {
  std::vector<Properties> all(plan.node_count);
  derive_subtree(plan.root, false, all);
  return all;
}

}  // namespace reweave::engine
