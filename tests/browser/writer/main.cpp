// write_samples FOLDER: writes the traces, the exported plans and the campaign that the tests in tests/browser open.

#include <exception>
#include <format>
#include <print>

#include "engine/showplan/showplan.h"
#include "fuzz/campaign/finding.h"
#include "fuzz/campaign/ledger.h"
#include "props/harness/harness.h"
#include "props/io/files.h"
#include "tests/browser/samples/samples.h"

namespace reweave::samples {
namespace {

constexpr std::uint64_t generated_queries = 200;

void export_plan(const std::string& stem, const props::Subject& subject, props::Planned planned) {
  const ProfiledPlan run(std::move(planned));
  const engine::PlanReport report{run.planned.prepared, subject.sql(), &run.profile, run.used_threads};
  props::write_file(stem + ".sqlplan", to_sqlplan(report));
  props::write_file(stem + ".dot", to_dot(report));
}

void write_plans(const std::string& folder) {
  for (std::uint64_t seed = 0; seed < generated_queries; ++seed) {
    props::Choices choices = props::Choices::from_seed(seed);
    props::Subject subject(generate_case(choices, generate_options(props::Focus::anything)));
    props::Recipe recipe;
    export_plan(std::format("{}/generated/{}", folder, seed), subject,
                subject.draw_plan(subject.settings(), choices, recipe));
  }
  props::Subject subject(markup_case());
  export_plan(folder + "/markup", subject, subject.plan(subject.settings()));
}

void write_traces(const std::string& folder) {
  write_trace(folder + "/deadlock.json", deadlock());
  write_trace(folder + "/wrong-rows.json",
              wrong_rows(grouped_count(9, 4, 2),
                         "SELECT product, count(*) AS orders FROM sales WHERE quantity <> 3 GROUP BY 1 ORDER BY 1"));
  const std::string name = props::quote_name(markup);
  write_trace(folder + "/markup.json",
              wrong_rows(markup_case(), std::format("SELECT {0} FROM {0} WHERE {0} = 'x{1}'", name, markup)));
  write_trace(folder + "/long.json", record(grouped_count(20'000, 20'000, 8)));
}

/// Has three findings: one with a trace, one whose trace is damaged, and one with none.
void write_campaign(const std::string& folder) {
  fuzz::write_ledger(folder, {.identity = "sample",
                              .seconds = 600,
                              .closed = {.cases = 5000, .schedules = 90'000, .cpu_seconds = 1200},
                              .timeline = {{10, 100, 400, 900}, {100, 900, 900, 2500}, {600, 5000, 1000, 4000}}});
  const fuzz::Findings findings(folder);
  const auto add = [&](const props::Failure& failure) {
    fuzz::Finding finding = findings.describe(failure, {"plans", "fast", "reweave-fuzz-plans"});
    findings.add(finding, "input");
    return finding;
  };
  const props::Trace trace = deadlock();
  findings.offer_trace(add(*trace.failure), trace);
  props::write_file(add(make_failure(props::FailureKind::timeout, "it ran too long")).trace_path(), "{");
  add(make_failure(props::FailureKind::crash, std::string(markup)));
}

}  // namespace
}  // namespace reweave::samples

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("expected a folder");
    reweave::samples::write_traces(argv[1]);
    reweave::samples::write_plans(argv[1]);
    reweave::samples::write_campaign(std::string(argv[1]) + "/campaign");
  } catch (const std::exception& error) {
    std::println(stderr, "write_samples: {}", error.what());
    return 1;
  }
}
