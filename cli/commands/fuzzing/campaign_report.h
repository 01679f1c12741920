#pragma once

#include "cli/frame/command.h"
#include "fuzz/campaign/report.h"

namespace reweave::cli {

/// For people: the totals, coverage over time, what was never reached, and each finding with its replay command.
void print_campaign_report(const fuzz::Report& report);

inline ExitStatus status_of(const fuzz::Report& report) {
  return report.findings.empty() ? ExitStatus::passed : ExitStatus::failed;
}

}  // namespace reweave::cli
