#pragma once

#include <reweave/sim/run.h>

#include <span>
#include <string_view>
#include <variant>

#include "props/choice/choices.h"
#include "props/generate/generate.h"

namespace reweave::props {

/// Which kind of run a suite makes far more often than the rest do.
enum class Emphasis { none, faults, repeats, os_threads };

/// Generated queries give SQLite's rows and keep every invariant, on several plans and many schedules.
struct QueryProperty {
  Focus focus = Focus::anything;
  Emphasis emphasis = Emphasis::none;
};

/// A drawn program, which checks itself against a model, passes on many schedules.
struct ModelProperty {
  sim::Body (*draw)(Choices&);
};

struct Suite {
  std::string_view name;
  std::string_view claim;
  std::variant<QueryProperty, ModelProperty> property;
  unsigned weight = 2;  ///< Its share of the cases when several suites run.
};

/// To add a suite, add a line to the table behind this. `reweave props` and ctest both run them all.
std::span<const Suite> all_suites();

/// Throws `std::invalid_argument`, listing the names.
const Suite& suite_named(std::string_view name);

}  // namespace reweave::props
