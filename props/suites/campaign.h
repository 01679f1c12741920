#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "props/suites/runner.h"

namespace reweave::props {

struct CampaignOptions {
  std::vector<const Suite*> suites;
  /// Case `i` has the seed `seed + i`, which alone decides its suite among `suites` and its stream.
  std::uint64_t seed = 1;
  /// It ends at the first of these.
  std::optional<std::uint64_t> cases;
  std::optional<std::chrono::milliseconds> time;
  std::stop_token stop;
  std::uint32_t jobs = 1;
  /// Otherwise it ends at the first failure.
  bool keep_going = false;
};

struct CampaignFinding {
  const Suite* suite;
  std::uint64_t seed;
  Finding finding;
};

/// Both are called on the thread that runs the campaign.
struct CampaignListener {
  /// About ten times a second.
  std::function<void(const Summary&)> on_progress;
  /// For the first failure with each signature.
  std::function<void(const CampaignFinding&)> on_finding;
};

Summary run_campaign(const CampaignOptions& options, const CampaignListener& listener);

}  // namespace reweave::props
