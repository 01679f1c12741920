#include "cli/report_page/report_page.h"

#include <nlohmann/json.hpp>

#include <format>

#include "cli/html/page.h"
#include "cli/view/view.h"
#include "engine/showplan/labels.h"
#include "props/io/files.h"
#include "props/trace/value_json.h"

namespace reweave::cli {

std::span<const Asset> report_page_assets();

namespace {

using props::Json;

constexpr std::size_t max_message_characters = 1000;

Json campaign_data(const fuzz::CampaignHistory& campaign) {
  Json samples = Json::array();
  for (const fuzz::Sample& sample : campaign.timeline) {
    samples.push_back({{"seconds", sample.seconds}, {"edges", sample.edges}, {"features", sample.features}});
  }
  return {{"name", campaign.folder.string()}, {"samples", samples}};
}

/// Writes the finding's page at `page`, if it can have one, and returns its entry in the index.
Json write_finding(const fuzz::Report& report, const fuzz::Finding& finding, const std::filesystem::path& page) {
  Json entry{{"id", finding.id},
             {"message", engine::displayable(finding.message, max_message_characters)},
             {"news", report.news_of(finding)},
             {"hits", report.hits_of(finding)},
             {"replay", replay_command(finding)}};
  if (!finding.has_trace()) return entry;
  try {
    props::write_file(page, to_trace_page(props::read_trace(finding.trace_path()), finding.id));
    entry["page"] = page.filename().string();
  } catch (const props::BadTrace& error) {
    entry["problem"] = error.what();
  }
  return entry;
}

}  // namespace

std::filesystem::path write_report_pages(const fuzz::Report& report, const std::filesystem::path& folder) {
  const fuzz::Statistics& totals = report.totals;
  Json campaigns = Json::array();
  for (const fuzz::CampaignHistory& campaign : report.campaigns) campaigns.push_back(campaign_data(campaign));
  Json findings = Json::array();
  for (const fuzz::Finding& finding : report.findings) {
    findings.push_back(write_finding(report, finding, folder / std::format("finding-{}.html", findings.size() + 1)));
  }
  Json gone = Json::array();
  for (const fuzz::Finding& finding : report.gone_findings()) {
    gone.push_back({{"id", finding.id},
                    {"news", "gone"},
                    {"message", engine::displayable(finding.message, max_message_characters)},
                    {"replay", replay_command(finding)}});
  }
  Json problems = Json::array();
  for (const std::string& problem : report.problems()) problems.push_back(engine::displayable(problem));
  const Json data{{"verdict", name_of(report.verdict())},
                  {"problems", problems},
                  {"cases", totals.cases},
                  {"schedules", totals.schedules},
                  {"inconclusive", totals.inconclusive},
                  {"cpuSeconds", totals.cpu_seconds},
                  {"missedShapes", totals.census.missed_shapes()},
                  {"missedProbes", totals.census.missed_probes()},
                  {"campaigns", campaigns},
                  {"findings", findings},
                  {"gone", gone}};
  std::filesystem::path index = folder / "index.html";
  props::write_file(index, to_html("fuzzing report", report_page_assets(), data));
  return index;
}

}  // namespace reweave::cli
