#include "cli/commands/checking/verdict.h"

#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands/trace_files.h"
#include "cli/frame/terminal.h"
#include "props/trace/format/parts.h"
#include "props/trace/narrate.h"

namespace reweave::cli {

using props::Verdict;

ExitStatus exit_status_of(Verdict verdict) {
  if (verdict == Verdict::pass) return ExitStatus::passed;
  return verdict == Verdict::fail ? ExitStatus::failed : ExitStatus::undecided;
}

std::string styled(Verdict verdict) {
  if (verdict == Verdict::pass) return styled(name_of(verdict), Style::good);
  return styled(name_of(verdict), verdict == Verdict::fail ? Style::bad : Style::warning);
}

SavedFailure save_failure(props::Trace trace, const std::string& folder, std::span<const std::string> inputs) {
  std::string path = std::filesystem::path(folder) / file_name_of(trace);
  try {
    save_trace(path, trace, inputs);
  } catch (const std::runtime_error& error) {
    print_notice(std::format("reweave: {}", error.what()));
    path.clear();
  }
  return {std::move(trace), std::move(path)};
}

void print_saved_failure(const SavedFailure& finding) {
  const std::vector<std::string> lines = describe_failure(finding.trace);
  print_line(styled(printable(lines.front()), Style::bad));
  for (const std::string& line : std::span(lines).subspan(1)) print_line(printable(line));
  if (!finding.path.empty()) print_line("replay: reweave replay " + printable(props::shell_quoted(finding.path)));
}

nlohmann::ordered_json json_of(const SavedFailure& finding) {
  const props::Trace& trace = finding.trace;
  props::Json failure = json_of_failure(*trace.failure);
  failure["trace"] = finding.path.empty() ? props::Json() : props::Json(finding.path);
  failure["steps"] = trace.schedule.steps.size();
  failure["preemptions"] = trace.preemptions;
  failure["fault"] = trace.fault ? props::Json(name_of(trace.fault->kind)) : props::Json();
  return failure;
}

nlohmann::ordered_json json_of(const props::Inconclusive& inconclusive) {
  return {
      {"question", name_of(inconclusive.question)}, {"reason", inconclusive.reason}, {"clause", inconclusive.clause}};
}

}  // namespace reweave::cli
