#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "fuzz/campaign/finding.h"
#include "fuzz/campaign/ledger.h"

namespace reweave::fuzz {

struct CampaignHistory {
  std::filesystem::path folder;
  double seconds = 0;
  std::vector<Sample> timeline;
};

/// Any number of campaigns, merged.
struct Report {
  std::vector<CampaignHistory> campaigns;
  Statistics totals;
  /// Each cause once, from the campaign with its smallest trace.
  std::vector<Finding> findings;

  std::uint64_t hits_of(const Finding& finding) const;
};

/// Each folder is a campaign, or has some below it. They may still be running.
/// Throws `std::runtime_error` for a folder with none.
Report read_report(std::span<const std::string> folders);

/// A shell command that shows the finding again.
std::string replay_command(const Finding& finding);

nlohmann::ordered_json to_json_object(const Report& report);

/// A failing test case for each finding, or one that passes.
std::string to_junit_xml(const Report& report);

}  // namespace reweave::fuzz
