#include "engine/planner/chooser.h"

#include <algorithm>

namespace reweave::engine {
namespace {

constexpr double tolerated_ratio = 3;
constexpr double tolerated_excess = 10'000;

}  // namespace

std::size_t CostChooser::choose(std::string_view /*decision*/, std::span<const Alternative> alternatives) {
  return static_cast<std::size_t>(std::ranges::min_element(alternatives, {}, &Alternative::cost) -
                                  alternatives.begin());
}

std::size_t DrawnChooser::choose(std::string_view decision, std::span<const Alternative> alternatives) {
  const std::size_t cheapest = CostChooser().choose(decision, alternatives);
  const double most = alternatives[cheapest].cost * tolerated_ratio + tolerated_excess;
  const auto tickets_of = [most](const Alternative& each) { return each.cost <= most ? each.weight : 0; };

  std::uint32_t tickets = 0;
  for (const Alternative& each : alternatives) tickets += tickets_of(each);
  if (tickets == tickets_of(alternatives[cheapest])) return cheapest;

  std::uint32_t drawn = draw_(tickets);
  for (std::size_t i = 0; i < alternatives.size(); ++i) {
    if (drawn < tickets_of(alternatives[i])) return i;
    drawn -= tickets_of(alternatives[i]);
  }
  return cheapest;
}

}  // namespace reweave::engine
