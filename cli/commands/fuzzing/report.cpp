#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/fuzzing/campaign_report.h"
#include "cli/commands/trace_files.h"
#include "cli/frame/terminal.h"
#include "cli/report_page/report_page.h"
#include "props/io/files.h"

namespace reweave::cli {
namespace {

class ReportCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"report",
            "Merge and summarise fuzzing campaigns",
            {"reweave report night", "reweave report tuesday --since monday",
             "reweave report laptop cluster --junit fuzz.xml", "reweave report night --promote deadlock-3f2a9c01"}};
  }

  std::vector<Option> options() override {
    return {{"DIR", "", &folders_, "Campaigns, or folders of shards", true},
            {"--since", "DIR", &earlier_, "An earlier night: mark each finding as new, still there or gone"},
            {"--missed", "", &lists_missed_, "Also name the plan shapes and probes that were never reached"},
            {"--junit", "FILE", &junit_path_, "Also write the findings as JUnit XML"},
            {"--html", "DIR", &html_folder_, "Also write index.html, with coverage plots, and a page for each finding"},
            {"--promote", "ID", &promoted_, "Copy this finding's trace to the regressions"},
            {"--regressions", "DIR", &regressions_, "Where --promote puts it"},
            {"--json", "", &json_, "One JSON object: cases, schedules, findings"}};
  }

  ExitStatus run() override {
    const fuzz::Report report = fuzz::read_report(folders_, earlier_);
    if (promoted_) {
      promote(report);
      return ExitStatus::passed;
    }
    if (junit_path_) props::write_file(*junit_path_, to_junit_xml(report));
    if (html_folder_) print_notice("wrote " + printable(write_report_pages(report, *html_folder_).string()));
    json_ ? print_json(to_json_object(report)) : print_campaign_report(report);
    if (lists_missed_ && !json_) print_missed(report);
    return exit_status_of(report.verdict());
  }

 private:
  void promote(const fuzz::Report& report) const {
    const auto finding = std::ranges::find(report.findings, *promoted_, &fuzz::Finding::id);
    if (finding == report.findings.end())
      throw std::invalid_argument(std::format("there is no finding '{}'", *promoted_));
    const props::Trace trace = props::read_trace(finding->trace_path());
    save_trace(std::filesystem::path(regressions_) / file_name_of(trace), trace);
  }

  std::vector<std::string> folders_;
  std::vector<std::string> earlier_;
  bool lists_missed_ = false;
  std::optional<std::string> junit_path_;
  std::optional<std::string> html_folder_;
  std::optional<std::string> promoted_;
  std::string regressions_ = "traces/regressions";
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace reweave::cli
