#pragma once

#include <filesystem>

#include "fuzz/campaign/report.h"

namespace reweave::cli {

/// Writes `index.html`, with coverage over time and the findings, and a page for each finding's trace, into `folder`.
/// A trace that cannot be drawn gets the reason in place of a page. Returns the path of the index.
std::filesystem::path write_report_pages(const fuzz::Report& report, const std::filesystem::path& folder);

}  // namespace reweave::cli
