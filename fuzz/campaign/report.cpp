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

std::string problem_of(const fs::path& campaign, const Statistics& totals) {
  if (const std::string error = read_breakdown(campaign); !error.empty()) return "ended in an error: " + error;
  if (totals.cases == 0) return "ran no case";
  return totals.cases == totals.inconclusive ? "ran only cases that were inconclusive" : "";
}

bool has_cause(std::span<const Finding> findings, const Finding& finding) {
  return std::ranges::contains(findings, finding.id, &Finding::id);
}

nlohmann::ordered_json json_of(const Finding& finding) {
  using Json = nlohmann::ordered_json;
  const std::optional<props::Blame> blame = finding.blame();
  return {{"id", finding.id},
          {"kind", finding.kind},
          {"blame", blame ? Json(name_of(*blame)) : Json()},
          {"message", finding.message},
          {"target", finding.target},
          {"build", finding.build},
          {"trace", finding.has_trace() ? Json(finding.trace_path().string()) : Json()},
          {"replay", replay_command(finding)}};
}

}  // namespace

props::Verdict Report::verdict() const {
  if (!findings.empty()) return props::Verdict::fail;
  return problems().empty() ? props::Verdict::pass : props::Verdict::inconclusive;
}

std::vector<std::string> Report::problems() const {
  std::vector<std::string> all;
  for (const CampaignHistory& campaign : campaigns) {
    if (!campaign.problem.empty()) all.push_back(std::format("{} {}", campaign.folder.string(), campaign.problem));
  }
  return all;
}

std::string_view Report::news_of(const Finding& finding) const {
  if (!earlier_findings) return "";
  return has_cause(*earlier_findings, finding) ? "still there" : "new";
}

std::vector<Finding> Report::gone_findings() const {
  std::vector<Finding> gone = earlier_findings.value_or(std::vector<Finding>{});
  std::erase_if(gone, [&](const Finding& earlier) { return has_cause(findings, earlier); });
  return gone;
}

std::uint64_t Report::hits_of(const Finding& finding) const {
  const auto found = totals.hits.find(finding.id);
  return found == totals.hits.end() ? 1 : found->second;
}

Report read_report(std::span<const std::string> folders, std::span<const std::string> earlier) {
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
    const auto& [folder, ledger] = copy;
    const Statistics totals = total_statistics(folder, ledger);
    report.totals += totals;
    report.campaigns.push_back({folder, ledger.seconds, ledger.timeline, problem_of(folder, totals)});
  }
  std::ranges::sort(report.campaigns, {}, &CampaignHistory::folder);
  for (auto& [id, finding] : smallest) report.findings.push_back(std::move(finding));
  if (earlier.empty()) return report;
  report.earlier_findings = read_report(earlier).findings;
  std::ranges::stable_partition(report.findings,
                                [&](const Finding& finding) { return !has_cause(*report.earlier_findings, finding); });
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
    Json& entry = findings.emplace_back(json_of(finding));
    entry["hits"] = report.hits_of(finding);
    if (report.earlier_findings) entry["status"] = report.news_of(finding);
  }
  Json gone = Json::array();
  for (const Finding& finding : report.gone_findings()) gone.push_back(json_of(finding));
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
  return {{"verdict", name_of(report.verdict())},
          {"problems", report.problems()},
          {"cases", totals.cases},
          {"schedules", totals.schedules},
          {"inconclusive", totals.inconclusive},
          {"inconclusive_reasons", totals.reasons},
          {"cpu_seconds", totals.cpu_seconds},
          {"findings", findings},
          {"gone", gone},
          {"shapes", {{"reached", totals.census.shapes}, {"missed", totals.census.missed_shapes()}}},
          {"probes", {{"reached", totals.census.probes}, {"missed", totals.census.missed_probes()}}},
          {"campaigns", campaigns}};
}

std::string to_junit_xml(const Report& report) {
  const std::vector<std::string> problems = report.problems();
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = "reweave fuzz";
  suite.append_attribute("tests") = std::max<std::size_t>(report.findings.size() + problems.size(), 1);
  suite.append_attribute("failures") = report.findings.size();
  suite.append_attribute("errors") = problems.size();
  suite.append_attribute("time") = std::format("{:.1f}", report.totals.cpu_seconds).c_str();
  const auto add_case = [&](const std::string& name) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "reweave.fuzz";
    test.append_attribute("name") = engine::displayable(name).c_str();
    return test;
  };
  if (report.verdict() == props::Verdict::pass) add_case("no findings");
  for (const CampaignHistory& campaign : report.campaigns) {
    if (campaign.problem.empty()) continue;
    add_case(campaign.folder.string()).append_child("error").append_attribute("message") =
        engine::displayable(campaign.problem).c_str();
  }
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
