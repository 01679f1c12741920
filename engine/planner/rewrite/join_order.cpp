#include <bit>

#include "engine/planner/rewrite/join_graph.h"
#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {
namespace {

/// Every bushy order of so many parts is costed. Longer runs are first cut down to this by their cheapest joins.
constexpr std::size_t most_searched_parts = 8;

class JoinOrderer {
 public:
  JoinOrderer(JoinGraph& graph, Estimator& estimator, Chooser& chooser) : graph_(graph), chooser_(chooser) {
    for (const JoinGraph::Part& part : graph.estimate_operands(estimator)) {
      pieces_.push_back({part, graph.take_operand(part.operands)});
    }
  }

  Node run() {
    while (pieces_.size() > most_searched_parts) join_cheapest_pair();
    cost_all_subsets();
    return assemble(static_cast<Subset>(best_.size() - 1));
  }

 private:
  /// A bit for each piece.
  using Subset = std::uint32_t;

  struct Piece {
    JoinGraph::Part part;
    Node node;
  };

  struct Solution {
    JoinGraph::Part part;
    double cost = 0;
  };

  struct Split {
    Subset first = 0;
    Solution solution;
  };

  struct Pair {
    std::size_t first = 0;
    std::size_t second = 0;
    JoinGraph::Step step;
  };

  std::optional<Pair> cheapest_pair(bool only_neighbours) const {
    std::optional<Pair> best;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const JoinGraph::Operands neighbours = graph_.neighbours(pieces_[i].part.operands);
      for (std::size_t j = i + 1; j < pieces_.size(); ++j) {
        if (only_neighbours && (neighbours & pieces_[j].part.operands) == 0) continue;
        const std::optional<JoinGraph::Step> step = graph_.step(pieces_[i].part, pieces_[j].part);
        if (step && (!best || step->cost < best->step.cost)) best = {i, j, *step};
      }
    }
    return best;
  }

  void join_cheapest_pair() {
    std::optional<Pair> pair = cheapest_pair(true);
    if (!pair) pair = cheapest_pair(false);
    Piece& first = pieces_[pair->first];
    Piece& second = pieces_[pair->second];
    first.node = graph_.join(first.part.operands, std::move(first.node), second.part.operands, std::move(second.node));
    first.part = pair->step.result;
    pieces_.erase(pieces_.begin() + static_cast<std::ptrdiff_t>(pair->second));
  }

  /// The ways to make `subset` from two smaller ones, starting with the nearest to the query as written. A cross
  /// product is among them only if nothing else is.
  std::vector<Split> splits_of(Subset subset) const {
    std::vector<Split> splits;
    bool found_connected = false;
    const Subset others = subset & ~std::bit_floor(subset);
    for (Subset first = others; first != 0; first = (first - 1) & others) {
      const std::optional<Solution>& a = best_[first];
      const std::optional<Solution>& b = best_[subset & ~first];
      const std::optional<JoinGraph::Step> step = a && b ? graph_.step(a->part, b->part) : std::nullopt;
      if (!step || (found_connected && !step->is_connected)) continue;
      if (step->is_connected && !std::exchange(found_connected, true)) splits.clear();
      splits.push_back({first, {step->result, a->cost + b->cost + step->cost}});
    }
    return splits;
  }

  void cost_all_subsets() {
    best_.resize(std::size_t{1} << pieces_.size());
    for (Subset subset = 1; subset < best_.size(); ++subset) {
      if (std::has_single_bit(subset)) best_[subset] = {pieces_[std::countr_zero(subset)].part};
      for (const Split& split : splits_of(subset)) {
        if (!best_[subset] || split.solution.cost < best_[subset]->cost) best_[subset] = split.solution;
      }
    }
  }

  Node assemble(Subset subset) {
    if (std::has_single_bit(subset)) return std::move(pieces_[std::countr_zero(subset)].node);
    const std::vector<Split> splits = splits_of(subset);
    std::vector<Alternative> alternatives;
    alternatives.reserve(splits.size());
    for (const Split& split : splits) alternatives.push_back({"split", split.solution.cost});
    const Subset first = splits[splits.size() == 1 ? 0 : chooser_.choose("join order", alternatives)].first;
    const Subset second = subset & ~first;
    Node first_node = assemble(first);
    Node second_node = assemble(second);
    return graph_.join(best_[first]->part.operands, std::move(first_node), best_[second]->part.operands,
                       std::move(second_node));
  }

  JoinGraph& graph_;
  Chooser& chooser_;
  std::vector<Piece> pieces_;
  /// By subset. It is empty for one that cannot be joined on its own.
  std::vector<std::optional<Solution>> best_;
};

bool starts_long_run(const Node& node) {
  const auto is_movable = [](const Node& input) {
    return JoinGraph::can_move(as<Filter>(input) ? input.inputs[0] : input);
  };
  if (as<Filter>(node)) return JoinGraph::can_move(node.inputs[0]) && starts_long_run(node.inputs[0]);
  return JoinGraph::can_move(node) && std::ranges::any_of(node.inputs, is_movable);
}

void order_joins_below(Node& node, Estimator& estimator, Chooser& chooser) {
  if (!starts_long_run(node)) {
    for (Node& input : node.inputs) order_joins_below(input, estimator, chooser);
    return;
  }
  JoinGraph graph(std::move(node));
  for (std::size_t i = 0; i < graph.size(); ++i) order_joins_below(graph.operand(i), estimator, chooser);
  node = JoinOrderer(graph, estimator, chooser).run();
}

}  // namespace

void order_joins(Query& query, Chooser& chooser) {
  Estimator estimator(query);
  order_joins_below(query.root, estimator, chooser);
}

}  // namespace reweave::engine::logical
