#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "engine/showplan/showplan.h"

namespace reweave::cli {

/// What `print_plan` takes.
std::vector<std::string> plan_formats();

void print_plan(const engine::PlanReport& report, std::string_view format);

/// `branches`, `reserved_threads` and `plan`; after a run, `used_threads` and each operator's counters too.
nlohmann::ordered_json plan_summary(const engine::PlanReport& report);

}  // namespace reweave::cli
