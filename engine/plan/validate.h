#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace reweave::engine {

/// What is wrong with `plan`, each as a sentence that names its node. A plan with no fault is safe to run at any DOP,
/// and no schedule loses, repeats or misorders its rows. It asks the tables for their columns' types, so it counts as a
/// call on the catalog.
std::vector<std::string> find_faults(const Plan& plan);

/// Throws `bad_input`, listing the faults, if there are any.
void validate(const Plan& plan);

}  // namespace reweave::engine
