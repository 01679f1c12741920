#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "props/demos/workbench.h"

// Four published results on SQL Server's parallelism, reproduced on generated data under the timed strategy.

namespace reweave::props {

struct Figure {
  std::string what;
  double ours = 0;
  /// What was measured on SQL Server, where the article gives it.
  std::string published;
};

struct Demonstration {
  std::unique_ptr<Workbench> bench;
  std::vector<Figure> figures;
  /// The run most worth a closer look.
  Observation featured;

  /// Throws `std::out_of_range` if there is no such figure.
  double operator[](std::string_view what) const;
};

struct Demo {
  std::string_view name;
  std::string_view claim;
  /// The large table has one row for each `reduction` in the article's.
  Demonstration (*run)(std::uint32_t reduction);
};

std::span<const Demo> all_demos();

/// Throws `std::out_of_range` if there is none.
const Demo& find_demo(std::string_view name);

}  // namespace reweave::props
