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
  /// Each is `name=value`, and overrides what was generated.
  std::vector<std::string> settings;
  /// Case `i` has the seed `seed + i`, which alone decides its suite among `suites` and its stream.
  std::uint64_t seed = 1;
  /// It ends at the first of these.
  std::optional<std::uint64_t> cases;
  std::optional<std::chrono::milliseconds> time;
  std::stop_token stop;
  std::uint32_t jobs = 1;
  /// Otherwise it ends at the first failure.
  bool keep_going = false;
  /// A case gets no further schedule after this much CPU time, so that a few slow ones do not crowd out the rest.
  std::optional<std::chrono::milliseconds> time_for_a_case;
};

struct CampaignFinding {
  const Suite* suite;
  std::uint64_t seed;
  FailedCase finding;
};

/// Both are called on the thread that runs the campaign.
struct CampaignListener {
  /// About ten times a second.
  std::function<void(const Summary&)> on_progress;
  /// For the first failure with each signature.
  std::function<void(const CampaignFinding&)> on_finding;
};

Summary run_campaign(const CampaignOptions& options, const CampaignListener& listener);

/// For a crash handler: the case that the calling thread was running, or else the one that began last.
std::optional<CampaignFinding> case_in_flight(const Failure& failure);

}  // namespace reweave::props
