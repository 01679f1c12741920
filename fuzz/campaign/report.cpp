#include "fuzz/campaign/report.h"

#include <algorithm>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "engine/showplan/labels.h"
#include "props/io/shell.h"

namespace reweave::fuzz {
namespace {

namespace fs = std::filesystem;

void find_campaigns(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  if (is_campaign(folder)) found.push_back(folder);
  if (depth == 0) return;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory() && entry.path().filename() != "corpus") find_campaigns(entry.path(), depth - 1, found);
  }
}

std::vector<fs::path> campaigns_in(std::span<const std::string> folders) {
  std::vector<fs::path> found;
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw std::runtime_error(folder + " is not a folder");
    const std::size_t before = found.size();
    find_campaigns(folder, 2, found);
    if (found.size() == before)
      throw std::runtime_error(folder + " holds no campaign: there is no campaign.json in it");
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::uint64_t Report::hits_of(const Finding& finding) const {
  const auto found = totals.hits.find(finding.id);
  return found == totals.hits.end() ? 1 : found->second;
}

Report read_report(std::span<const std::string> folders) {
  std::map<std::string, Finding> smallest;
  std::map<std::string, std::pair<fs::path, Ledger>> latest_copies;
  for (const fs::path& campaign : campaigns_in(folders)) {
    const Ledger ledger = read_ledger(campaign);
    auto& latest = latest_copies.try_emplace(ledger.identity, campaign, ledger).first->second;
    if (ledger.seconds > latest.second.seconds) latest = {campaign, ledger};
    for (const Finding& finding : Findings(campaign).list()) {
      Finding& kept = smallest.try_emplace(finding.id, finding).first->second;
      if (finding.size() < kept.size()) kept = finding;
    }
  }
  Report report;
  for (const auto& [identity, copy] : latest_copies) {
    report.totals += total_statistics(copy.first, copy.second);
    report.campaigns.push_back({copy.first, copy.second.seconds, copy.second.timeline});
  }
  std::ranges::sort(report.campaigns, {}, &CampaignHistory::folder);
  for (auto& [id, finding] : smallest) report.findings.push_back(std::move(finding));
  return report;
}

std::string replay_command(const Finding& finding) {
  // Only a sanitizer sees what a sanitizer found, and only the targets are built with one.
  const bool needs_sanitizer = finding.build != "fast" && (finding.kind == "crash" || finding.kind == "data_race");
  if (finding.has_trace() && !needs_sanitizer) return "reweave replay " + props::shell_quoted(finding.trace_path());
  return props::shell_quoted(finding.program) + " " + props::shell_quoted(finding.input_path());
}

nlohmann::ordered_json to_json_object(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json findings = Json::array();
  for (const Finding& finding : report.findings) {
    const std::optional<props::Blame> blame = finding.blame();
    findings.push_back({{"id", finding.id},
                        {"kind", finding.kind},
                        {"blame", blame ? Json(name_of(*blame)) : Json()},
                        {"message", finding.message},
                        {"hits", report.hits_of(finding)},
                        {"target", finding.target},
                        {"build", finding.build},
                        {"trace", finding.has_trace() ? Json(finding.trace_path().string()) : Json()},
                        {"replay", replay_command(finding)}});
  }
  Json campaigns = Json::array();
  for (const CampaignHistory& campaign : report.campaigns) {
    Json coverage = Json::array();
    for (const Sample& sample : campaign.timeline) {
      coverage.push_back({{"seconds", sample.seconds},
                          {"cases", sample.cases},
                          {"edges", sample.edges},
                          {"features", sample.features},
                          {"resident_mb", sample.resident_mb}});
    }
    campaigns.push_back({{"folder", campaign.folder.string()}, {"seconds", campaign.seconds}, {"coverage", coverage}});
  }
  const Statistics& totals = report.totals;
  return {{"verdict", report.findings.empty() ? "pass" : "fail"},
          {"cases", totals.cases},
          {"schedules", totals.schedules},
          {"inconclusive", totals.inconclusive},
          {"inconclusive_reasons", totals.reasons},
          {"cpu_seconds", totals.cpu_seconds},
          {"findings", findings},
          {"shapes", {{"reached", totals.census.shapes}, {"missed", totals.census.missed_shapes()}}},
          {"probes", {{"reached", totals.census.probes}, {"missed", totals.census.missed_probes()}}},
          {"campaigns", campaigns}};
}

std::string to_junit_xml(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = "reweave fuzz";
  suite.append_attribute("tests") = std::max<std::size_t>(report.findings.size(), 1);
  suite.append_attribute("failures") = report.findings.size();
  suite.append_attribute("time") = std::format("{:.1f}", report.totals.cpu_seconds).c_str();
  const auto add_case = [&](const std::string& name) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "reweave.fuzz";
    test.append_attribute("name") = engine::displayable(name).c_str();
    return test;
  };
  if (report.findings.empty()) add_case("no findings");
  for (const Finding& finding : report.findings) {
    pugi::xml_node failure = add_case(finding.id).append_child("failure");
    failure.append_attribute("type") = engine::displayable(finding.kind).c_str();
    failure.append_attribute("message") = engine::displayable(finding.signature).c_str();
    failure.text() =
        engine::displayable(std::format("{}\nreplay: {}", finding.message, replay_command(finding))).c_str();
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace reweave::fuzz
