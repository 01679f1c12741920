#include "engine/parallel/wait_graph.h"

#include <algorithm>
#include <array>
#include <boost/container/flat_map.hpp>
#include <format>
#include <ranges>
#include <utility>

namespace reweave::engine {
namespace {

using EdgesByWaiter = boost::container::flat_multimap<TaskId, const WaitEdge*>;

/// Searches breadth first for the way back from the blocker of `first` to its waiter.
std::vector<WaitEdge> close_cycle(const WaitEdge& first, const EdgesByWaiter& edges) {
  boost::container::flat_map<TaskId, const WaitEdge*> reached_by{{first.blocker, &first}};
  std::vector<TaskId> frontier{first.blocker};
  for (std::size_t next = 0; next < frontier.size() && !reached_by.contains(first.waiter); ++next) {
    for (auto [edge, end] = edges.equal_range(frontier[next]); edge != end; ++edge) {
      if (reached_by.emplace(edge->second->blocker, edge->second).second) frontier.push_back(edge->second->blocker);
    }
  }
  std::vector<WaitEdge> cycle;
  if (!reached_by.contains(first.waiter)) return cycle;
  TaskId task = first.waiter;
  do {
    cycle.push_back(*reached_by[task]);
    task = cycle.back().waiter;
  } while (task != first.waiter);
  std::reverse(cycle.begin(), cycle.end());
  return cycle;
}

}  // namespace

std::string_view phrase_of(WaitKind kind) {
  static constexpr std::array phrases{"waits for a row from",   "waits for space to",    "waits for a request from",
                                      "waits for the build of", "waits for the open of", "waits for the exit of",
                                      "waits to be started by"};
  return phrases.at(std::to_underlying(kind));
}

std::vector<WaitEdge> shortest_cycle_through(std::span<const WaitEdge> edges, WaitKind kind) {
  EdgesByWaiter by_waiter;
  by_waiter.reserve(edges.size());
  for (const WaitEdge& edge : edges) by_waiter.emplace(edge.waiter, &edge);
  std::vector<WaitEdge> shortest;
  for (const WaitEdge& edge : edges) {
    if (edge.kind != kind) continue;
    std::vector<WaitEdge> cycle = close_cycle(edge, by_waiter);
    if (!cycle.empty() && (shortest.empty() || cycle.size() < shortest.size())) shortest = std::move(cycle);
  }
  return shortest;
}

std::string format_waits(std::span<const WaitEdge> edges) {
  std::size_t name_width = 0;
  std::size_t phrase_width = 0;
  for (const WaitEdge& edge : edges) {
    name_width = std::max({name_width, to_string(edge.waiter).size(), to_string(edge.blocker).size()});
    phrase_width = std::max(phrase_width, phrase_of(edge.kind).size());
  }
  std::vector<std::string> lines;
  for (const WaitEdge& edge : edges) {
    lines.push_back(std::format("  {:{}}  {:{}}  {:{}}  {}", to_string(edge.waiter), name_width, phrase_of(edge.kind),
                                phrase_width, to_string(edge.blocker), name_width, edge.detail));
  }
  return std::ranges::to<std::string>(std::views::join_with(lines, '\n'));
}

}  // namespace reweave::engine
