#include "cli/commands/fuzzing/campaign_report.h"

#include <cmath>
#include <format>

#include "cli/commands/checking/verdict.h"
#include "cli/frame/duration.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "engine/showplan/labels.h"
#include "props/io/wording.h"

namespace reweave::cli {
namespace {

std::string format_seconds(double seconds) { return format_duration(Duration(std::llround(seconds * 1000))); }

void print_coverage_over_time(const fuzz::Report& report) {
  constexpr auto right = TextTable::Align::right;
  constexpr std::size_t lines_for_one_campaign = 6;
  TextTable table(
      {{"campaign"}, {"time", right}, {"cases", right}, {"edges", right}, {"features", right}, {"memory", right}});
  for (const fuzz::CampaignHistory& campaign : report.campaigns) {
    const std::size_t lines =
        std::min(campaign.timeline.size(), report.campaigns.size() == 1 ? lines_for_one_campaign : 1);
    for (std::size_t line = 1; line <= lines; ++line) {
      const fuzz::Sample& sample = campaign.timeline[line * campaign.timeline.size() / lines - 1];
      table.add_row({line == 1 ? printable(campaign.folder.string()) : "", format_seconds(sample.seconds),
                     with_commas(sample.cases), with_commas(sample.edges), with_commas(sample.features),
                     std::format("{} MB", sample.resident_mb)});
    }
  }
  table.print();
}

void print_verdict(const fuzz::Report& report) {
  const fuzz::Statistics& totals = report.totals;
  print_line(std::format("{}: {} in {} ({} inconclusive), {} and {} of CPU time", styled(report.verdict()),
                         report.findings.empty() ? "no findings" : props::counted(report.findings.size(), "finding"),
                         props::counted(totals.cases, "case"), with_commas(totals.inconclusive),
                         props::counted(totals.schedules, "schedule"), format_seconds(totals.cpu_seconds)));
  for (const std::string& problem : report.problems()) print_line(engine::displayable(problem));
}

void print_findings(const fuzz::Report& report) {
  constexpr std::size_t most_message_characters = 1000;
  for (const fuzz::Finding& finding : report.findings) {
    const std::string_view news = report.news_of(finding);
    print_line();
    print_line(std::format("{}{}{}  first met by {}/{}, {} in all", news, news.empty() ? "" : ": ",
                           styled(printable(finding.id), Style::bad), printable(finding.target),
                           printable(finding.build), with_commas(report.hits_of(finding))));
    print_line(engine::displayable(finding.message, most_message_characters));
    if (const auto blame = finding.blame()) print_line(std::format("blame: {}", name_of(*blame)));
    print_line("replay: " + printable(replay_command(finding)));
  }
  for (const fuzz::Finding& finding : report.gone_findings()) {
    print_line();
    print_line(std::format("gone: {}  {}", styled(printable(finding.id), Style::good), printable(finding.signature)));
    print_line("replay: " + printable(replay_command(finding)));
  }
}

}  // namespace

void print_campaign_report(const fuzz::Report& report) {
  print_verdict(report);
  print_findings(report);
  print_line();
  print_coverage_over_time(report);
  print_line();
  for (const auto& [reason, count] : report.totals.reasons) {
    print_line(std::format("{} inconclusive for {}", with_commas(count), printable(reason)));
  }
  const props::Census& census = report.totals.census;
  print_line(std::format("plan shapes: {} reached, {} missed", census.shapes.size(), census.missed_shapes().size()));
  print_line(std::format("probes: {} reached, {} missed", census.probes.size(), census.missed_probes().size()));
}

void print_missed(const fuzz::Report& report) {
  for (const std::string& name : report.totals.census.missed_shapes()) print_line("missed shape: " + name);
  for (const std::string& name : report.totals.census.missed_probes()) print_line("missed probe: " + name);
}

}  // namespace reweave::cli
