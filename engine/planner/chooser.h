#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

namespace reweave::engine {

struct Alternative {
  std::string_view name;
  /// The estimated time of the part of the plan being decided, in rows' worth of work, if the rest is chosen by cost.
  double cost = 0;
  /// How often a random plan should take it, relative to the others.
  std::uint32_t weight = 1;
};

/// Makes the planner's decisions. Whatever it picks, the plan is valid and gives the query's answer.
class Chooser {
 public:
  virtual ~Chooser() = default;

  /// The position of one of two or more legal alternatives, which come simplest first.
  virtual std::size_t choose(std::string_view decision, std::span<const Alternative> alternatives) = 0;
};

/// Picks the cheapest, and of those the simplest.
class CostChooser final : public Chooser {
 public:
  std::size_t choose(std::string_view decision, std::span<const Alternative> alternatives) override;
};

/// Picks as it is told, among the alternatives that are not ruinously dearer than the cheapest. On small tables that is
/// all of them.
class DrawnChooser final : public Chooser {
 public:
  /// Returns a number below its argument. 0 gives the simplest alternative.
  using Draw = std::function<std::uint32_t(std::uint32_t)>;

  explicit DrawnChooser(Draw draw) : draw_(std::move(draw)) {}

  std::size_t choose(std::string_view decision, std::span<const Alternative> alternatives) override;

 private:
  Draw draw_;
};

}  // namespace reweave::engine
