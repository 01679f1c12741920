#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "props/harness/harness.h"

namespace reweave::props {

using Counts = std::map<std::string, std::uint64_t, std::less<>>;

void add_count(Counts& counts, std::string_view label, std::uint64_t count = 1);
void add_counts(Counts& counts, const Counts& more);

/// What some cases reached. Its size does not grow with their number.
struct Census {
  /// The plans that had each kind of operator, such as "hash join: left_anti" or "merging repartition: hash".
  Counts shapes;
  /// How often each of the engine's rare paths was taken.
  Counts probes;

  void add_plan(const engine::Plan& plan);
  void add_run(const sim::Outcome& outcome);

  /// Sets `on_plan` and `on_run` to feed this census, which must outlive them.
  void observe(HarnessOptions& options);

  Census& operator+=(const Census& other);

  std::vector<std::string> missed_shapes() const;
  std::vector<std::string> missed_probes() const;
};

/// Every shape that the planner can make.
std::vector<std::string> known_shapes();

/// The label of every probe in the engine. The build collects them from its source.
std::span<const std::string_view> known_probes();

}  // namespace reweave::props
