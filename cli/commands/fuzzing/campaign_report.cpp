#include "cli/commands/fuzzing/campaign_report.h"

#include <cmath>
#include <format>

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

void print_reach(std::string_view what, std::size_t reached, const std::vector<std::string>& missed) {
  print_line(std::format("{}: {} reached, {} missed", what, reached, missed.size()));
  for (const std::string& name : missed) print_line(styled("  " + name, Style::faint));
}

}  // namespace

void print_campaign_report(const fuzz::Report& report) {
  const fuzz::Statistics& totals = report.totals;
  print_coverage_over_time(report);
  print_line();
  print_reach("plan shapes", totals.census.shapes.size(), totals.census.missed_shapes());
  print_reach("probes", totals.census.probes.size(), totals.census.missed_probes());
  for (const auto& [reason, count] : totals.reasons) {
    print_line(std::format("{} inconclusive for {}", with_commas(count), printable(reason)));
  }
  for (const fuzz::Finding& finding : report.findings) {
    print_line();
    print_line(std::format("{}  first met by {}/{}, {} in all", styled(printable(finding.id), Style::bad),
                           printable(finding.target), printable(finding.build), with_commas(report.hits_of(finding))));
    print_line(engine::displayable(finding.message, 1000));
    if (const auto blame = finding.blame()) print_line(std::format("blame: {}", name_of(*blame)));
    print_line("replay: " + printable(replay_command(finding)));
  }
  print_line();
  const std::size_t count = report.findings.size();
  print_line(std::format(
      "{}: {} cases ({} inconclusive) and {} schedules in {} of CPU time",
      count == 0 ? styled("no findings", Style::good) : styled(props::counted(count, "finding"), Style::bad),
      with_commas(totals.cases), with_commas(totals.inconclusive), with_commas(totals.schedules),
      format_seconds(totals.cpu_seconds)));
}

}  // namespace reweave::cli
