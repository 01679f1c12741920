#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/finding.h"
#include "fuzz/campaign/ledger.h"

namespace reweave::fuzz {

struct CampaignHistory {
  std::filesystem::path folder;
  double seconds = 0;
  std::vector<Sample> timeline;
  /// Why its lack of findings would prove nothing: it ended in an error, or reached no verdict. Otherwise empty.
  std::string problem;
};

/// Any number of campaigns, merged.
struct Report {
  std::vector<CampaignHistory> campaigns;
  Statistics totals;
  /// Each cause once, from the campaign with its smallest trace.
  std::vector<Finding> findings;
  /// Those of an earlier night, if there is one to compare with.
  std::optional<std::vector<Finding>> earlier_findings;

  /// A pass needs every campaign to be without a problem.
  props::Verdict verdict() const;
  /// Each names its campaign.
  std::vector<std::string> problems() const;

  std::uint64_t hits_of(const Finding& finding) const;
  /// "new" or "still there". Empty without an earlier night.
  std::string_view news_of(const Finding& finding) const;
  /// The earlier night's findings that were not met again.
  std::vector<Finding> gone_findings() const;
};

/// Each folder is a campaign, or has some below it. They may still be running. With `earlier` folders, the new findings
/// come first. Throws `std::runtime_error` for a folder with no campaign.
Report read_report(std::span<const std::string> folders, std::span<const std::string> earlier = {});

/// A shell command that shows the finding again.
std::string replay_command(const Finding& finding);

nlohmann::ordered_json to_json_object(const Report& report);

/// A test case that fails for each finding and one in error for each problem, or else one that passes.
std::string to_junit_xml(const Report& report);

}  // namespace reweave::fuzz
