#include <algorithm>
#include <numeric>

#include "engine/plan/logical/tree.h"
#include "engine/plan/properties.h"
#include "engine/planner/keys.h"
#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {
namespace {

bool depends_on_row_order(const Aggregate& aggregate) {
  return std::ranges::any_of(aggregate.calls,
                             [](const auto& each) { return each.call.function == AggregateFunction::group_concat; });
}

class Normalizer {
 public:
  explicit Normalizer(Query& query) : query_(query), original_(query.columns.size()) {
    std::ranges::iota(original_, 0);
  }

  void run() {
    restore_order(query_.root, visit(query_.root));
    for (ResultColumn& result : query_.results) result.id = original_[result.id];
  }

 private:
  using Order = std::vector<SortKey>;

  /// Returns the order that the query gives to the node's rows, which the caller restores if it matters.
  Order visit(Node& node) {
    if (auto* join = as<Join>(node)) return visit_join(node, *join);
    Order order;
    for (Node& input : node.inputs) order = visit(input);
    follow_renames(node.operation);

    if (auto* sort = as<Sort>(node)) {
      order = std::move(sort->keys);
      tidy_keys(order);
      splice_out(node);
    } else if (auto* project = as<Project>(node)) {
      drop_renames(node, *project);
    } else if (as<Limit>(node)) {
      restore_order(node.inputs[0], order);
    } else if (auto* aggregate = as<Aggregate>(node)) {
      tidy_keys(aggregate->keys);
      if (depends_on_row_order(*aggregate)) restore_order(node.inputs[0], order);
      return {};
    } else if (auto* window = as<Window>(node)) {
      tidy_keys(window->partition);
      tidy_keys(window->order);
      return {};
    } else if (as<UnionAll>(node)) {
      return {};
    }
    return order;
  }

  Order visit_join(Node& node, Join& join) {
    Order left_order = visit(node.inputs[0]);
    const Order right_order = visit(node.inputs[1]);
    follow_renames(node.operation);
    if (join.kind == JoinKind::right) {
      join.kind = JoinKind::left;
      std::swap(node.inputs[0], node.inputs[1]);
    } else if (join.kind == JoinKind::scalar && !is_unique_on(node.inputs[1], {})) {
      restore_order(node.inputs[1], right_order);
      put_above(node.inputs[1], Limit{.count = 1});
    }
    return is_subquery_join(join.kind) ? left_order : Order{};
  }

  static void restore_order(Node& node, const Order& order) {
    if (!order.empty()) put_above(node, Sort{order});
  }

  void drop_renames(Node& node, Project& project) {
    const ColumnSet available = outputs_of(node.inputs[0]);
    std::erase_if(project.definitions, [&](const Definition& definition) {
      if (!definition.value.is_column() || !available.contains(definition.value.column_index())) return false;
      original_[definition.id] = definition.value.column_index();
      renamed_.add(definition.id);
      return true;
    });
    if (project.definitions.empty()) splice_out(node);
  }

  void follow_renames(Operation& operation) const {
    if (renamed_.empty()) return;
    const auto original_of = [this](ColumnId id) { return original_[id]; };
    for_each_read(
        operation,
        [&](Expr& expr) {
          if (renamed_.overlaps(ColumnSet(expr))) expr = remap_columns(expr, original_of);
        },
        [&](ColumnId& id) { id = original_of(id); });
  }

  template <typename AnyKey>
  void tidy_keys(std::vector<AnyKey>& keys) const {
    std::vector<AnyKey> kept;
    for (AnyKey key : keys) {
      key.collation = effective_collation(key.collation, query_.columns[key.column].type);
      const auto repeats = [&](const AnyKey& earlier) {
        return earlier.column == key.column && earlier.collation == key.collation;
      };
      if (std::ranges::none_of(kept, repeats)) kept.push_back(key);
    }
    keys = std::move(kept);
  }

  Query& query_;
  std::vector<ColumnId> original_;
  ColumnSet renamed_;
};

}  // namespace

void normalize(Query& query) { Normalizer(query).run(); }

}  // namespace reweave::engine::logical
