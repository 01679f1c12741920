#include <algorithm>
#include <format>

#include "engine/plan/check/checks.h"
#include "engine/plan/columns.h"
#include "engine/plan/join_kind.h"
#include "engine/plan/names.h"
#include "engine/plan/overloaded.h"
#include "engine/plan/properties.h"

namespace reweave::engine {
namespace {

/// One input of a node, with what is claimed of its rows.
struct Stream {
  const PlanNode& node;
  const Properties& claimed;

  bool is(Distribution distribution) const { return claimed.distribution == distribution; }

  /// Whether a claimed key and a wanted one compare the same values in the same way.
  template <typename Claimed, typename Wanted>
  bool is_same_key(const Claimed& key, const Wanted& wanted) const {
    return claimed.are_equal(key.column, wanted.column) &&
           key.collation == effective_collation(wanted.collation, node.columns[wanted.column].type);
  }

  bool has_order(const std::vector<SortKey>& wanted) const {
    return wanted.size() <= claimed.order.size() && std::equal(wanted.begin(), wanted.end(), claimed.order.begin(),
                                                               [&](const SortKey& want, const SortKey& key) {
                                                                 return is_same_key(key, want) &&
                                                                        key.descending == want.descending &&
                                                                        key.nulls_first == want.nulls_first;
                                                               });
  }

  /// Whether each thread's rows that are equal on `keys` lie side by side.
  bool is_clustered_by(const std::vector<Key>& keys) const {
    std::vector<Key> missing = keys;
    for (const SortKey& key : claimed.order) {
      const auto is_this_key = [&](const Key& wanted) { return is_same_key(key, wanted); };
      if (std::ranges::none_of(keys, is_this_key)) break;
      std::erase_if(missing, is_this_key);
    }
    return missing.empty();
  }

  /// Whether a thread that has a row also has every row equal to it on `keys`.
  bool has_whole_groups_of(const std::vector<Key>& keys) const {
    const auto is_among_keys = [&](const Key& key) {
      return std::ranges::any_of(keys, [&](const Key& wanted) { return is_same_key(key, wanted); });
    };
    return !is(Distribution::scattered) && std::ranges::all_of(claimed.keys, is_among_keys);
  }
};

bool are_partitioned_alike(const Join& join, const Stream& left, const Stream& right) {
  const auto are_joined = [&](const Key& on_left, const Key& on_right) {
    return std::ranges::any_of(join.keys, [&](const JoinKey& key) {
      return left.is_same_key(on_left, Key{key.left, key.collation}) &&
             right.is_same_key(on_right, Key{key.right, key.collation});
    });
  };
  return left.claimed.is_keyed() && right.is(left.claimed.distribution) &&
         left.claimed.boundaries == right.claimed.boundaries &&
         std::ranges::equal(left.claimed.keys, right.claimed.keys, are_joined);
}

class FlowCheck {
 public:
  FlowCheck(const Plan& plan, Faults& faults) : properties_(derive_properties(plan)), faults_(faults) {}

  void visit(const PlanNode& node, bool is_parallel) {
    match(
        node.operation, [&](const Exchange& exchange) { check_exchange(node, exchange, is_parallel); },
        [&](const HashJoin& join) { check_placement(node, join); },
        [&](const MergeJoin& join) {
          check_placement(node, join);
          check_merge_order(node, join);
        },
        [&](const HashAggregate& aggregate) { check_whole_groups(node, aggregate); },
        [&](const StreamAggregate& aggregate) {
          check_whole_groups(node, aggregate);
          check_clustered(node, aggregate.keys);
        },
        [&](const Segment& segment) {
          check_copies_agree(node);
          check_whole_groups(node, segment.keys);
          check_clustered(node, segment.keys);
        },
        [&](const Top&) { check_copies_agree(node); },
        [&](const Sort& sort) {
          if (sort.limit) check_copies_agree(node);
        },
        [&](const Concat&) { check_concat(node); }, [](const auto&) {});
    for (std::size_t i = 0; i < node.inputs.size(); ++i) visit(node.inputs[i], is_input_parallel(node, i, is_parallel));
  }

 private:
  Stream input(const PlanNode& node, std::size_t index = 0) const {
    return {node.inputs[index], properties_[node.inputs[index].id]};
  }

  void check_exchange(const PlanNode& node, const Exchange& exchange, bool is_parallel) {
    if (is_parallel == (exchange.kind == ExchangeKind::gather)) {
      faults_.add(node, is_parallel ? "gathers rows to one thread, but several run the operators above it"
                                    : "sends rows to several threads, but one runs the operators above it");
    }
    if (input(node).is(Distribution::replicated)) {
      faults_.add(node, "would repeat rows, because each of its producers has them all");
    }
    if (!input(node).has_order(exchange.order)) faults_.add(node, "merges in an order that its input does not have");
  }

  void check_placement(const PlanNode& node, const Join& join) {
    const Stream left = input(node, 0);
    const Stream right = input(node, 1);
    const bool left_is_whole = left.is(Distribution::replicated);
    const bool right_is_whole = right.is(Distribution::replicated);
    if (left.is(Distribution::serial) || (left_is_whole && right_is_whole)) return;
    if (left_is_whole || right_is_whole) {
      if (!preserves_input(join.kind, left_is_whole ? 0 : 1)) return;
      faults_.add(node,
                  std::format("would repeat rows, because every thread has its {} input, which a {} join preserves",
                              left_is_whole ? "left" : "right", name_of(join.kind)));
    } else if (join.kind == JoinKind::right_in) {
      faults_.add(node, "needs its whole build side on every thread, to know whether that holds a NULL");
    } else if (!are_partitioned_alike(join, left, right)) {
      faults_.add(node,
                  "would miss matches, because its inputs are neither broadcast nor partitioned alike by its keys");
    }
  }

  void check_merge_order(const PlanNode& node, const MergeJoin& join) {
    for (const std::size_t side : {0, 1}) {
      std::vector<SortKey> order;
      for (const JoinKey& key : join.keys) {
        order.push_back({.column = side == 0 ? key.left : key.right, .collation = key.collation});
      }
      if (input(node, side).has_order(order)) continue;
      faults_.add(node, std::format("needs its {} input to ascend by the keys", side == 0 ? "left" : "right"));
    }
  }

  void check_whole_groups(const PlanNode& node, const Aggregate& aggregate) {
    if (aggregate.phase != AggregatePhase::partial) check_whole_groups(node, aggregate.keys);
  }

  void check_whole_groups(const PlanNode& node, const std::vector<Key>& keys) {
    if (!input(node).has_whole_groups_of(keys)) faults_.add(node, "needs all the rows of each group on one thread");
  }

  void check_clustered(const PlanNode& node, const std::vector<Key>& keys) {
    if (!input(node).is_clustered_by(keys)) faults_.add(node, "needs its input ordered by its keys");
  }

  void check_copies_agree(const PlanNode& node) {
    if (input(node).is(Distribution::replicated)) {
      faults_.add(node, "depends on the order of tied rows, so the threads' copies of its output could differ");
    }
  }

  void check_concat(const PlanNode& node) {
    for (std::size_t i = 1; i < node.inputs.size(); ++i) {
      if (input(node, i).is(Distribution::replicated) == input(node).is(Distribution::replicated)) continue;
      return faults_.add(node, "would repeat rows, because every thread has all of some of its inputs");
    }
  }

  std::vector<Properties> properties_;
  Faults& faults_;
};

}  // namespace

void check_flow(const Plan& plan, Faults& faults) { FlowCheck(plan, faults).visit(plan.root, false); }

}  // namespace reweave::engine
