#pragma once

#include "fuzz/campaign/report.h"

namespace reweave::cli {

/// For people: the verdict, each finding with its replay command, coverage over time, and how much was never reached.
void print_campaign_report(const fuzz::Report& report);

/// The name of each plan shape and probe that was never reached.
void print_missed(const fuzz::Report& report);

}  // namespace reweave::cli
