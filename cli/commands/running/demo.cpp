#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/running/plan_report.h"
#include "cli/commands/trace_files.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "engine/plan/plan_json.h"
#include "props/demos/demos.h"
#include "props/harness/recording.h"

namespace reweave::cli {
namespace {

std::string format_figure(double figure) {
  const bool whole = figure >= 1000 || figure == std::round(figure);
  return whole ? with_commas(static_cast<std::uint64_t>(std::round(figure))) : std::format("{:.2f}", figure);
}

/// Runs the featured plan again, on tables that a trace can spell out.
props::Trace trace_of(const props::Demonstration& shown) {
  constexpr std::uint64_t most_rows = 200'000;
  if (const std::uint64_t rows = shown.bench->table_rows(); rows > most_rows) {
    throw std::invalid_argument(
        std::format("a trace spells its tables out, so it takes at most {} rows, not {}; raise --reduce",
                    with_commas(most_rows), with_commas(rows)));
  }
  const props::Experiment& experiment = shown.featured.experiment;
  props::Subject subject(props::Case{shown.bench->spell_out(), experiment.sql, experiment.settings});
  const props::Planned planned = subject.load_plan(subject.settings(), plan_to_json(shown.featured.prepared->plan()));
  props::Recording recording(subject, planned);
  recording.simulate(*sim::make_timed(experiment.machine), [](const engine::Batch& /*rows*/) {});
  return recording.trace();
}

class DemoCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"demo",
            "Reproduce a published result on SQL Server's parallelism, in virtual time",
            {"reweave demo branches", "reweave demo skew --reduce 100 --trace skew.json",
             "reweave demo few-outer-rows --format sqlplan > rewrite.sqlplan"}};
  }

  std::vector<Option> options() override {
    std::vector<std::string> names;
    for (const props::Demo& demo : props::all_demos()) names.emplace_back(demo.name);
    return {{"NAME", "", &name_, "Which result", true, names},
            {"--reduce", "N", &reduction_, "Generate one row for every N, with pages to match", false, {}, 1},
            {"--format", "NAME", &format_, "Any but text prints only the plan", false, plan_formats()},
            {"--trace", "FILE", &trace_path_, "Run the plan again, warm, and write its trace; needs --reduce"},
            {"--json", "", &json_, "One JSON object: sql, figures, and the fields of `explain --analyze`"}};
  }

  ExitStatus run() override {
    const props::Demo& demo = props::find_demo(name_);
    const props::Demonstration shown = demo.run(reduction_);
    if (trace_path_) save_trace(*trace_path_, trace_of(shown));
    const props::Observation& featured = shown.featured;
    const engine::PlanReport report{*featured.prepared, featured.experiment.sql, featured.profile.get(),
                                    featured.used_threads};
    if (json_) {
      print_figures_as_json(shown, report);
      return ExitStatus::passed;
    }
    if (format_ == "text") print_line(std::format("{}\n\n{}\n", styled(demo.claim, Style::strong), report.sql));
    print_plan(report, format_);
    if (format_ == "text") print_figures(shown);
    return ExitStatus::passed;
  }

 private:
  static void print_figures(const props::Demonstration& shown) {
    TextTable table({{"figure"}, {"reweave", TextTable::Align::right}, {"SQL Server, as published"}});
    for (const props::Figure& figure : shown.figures)
      table.add_row({figure.what, format_figure(figure.ours), figure.published});
    print_line();
    table.print();
  }

  static void print_figures_as_json(const props::Demonstration& shown, const engine::PlanReport& report) {
    nlohmann::ordered_json object{{"sql", report.sql}};
    for (const props::Figure& figure : shown.figures) {
      object["figures"].push_back({{"what", figure.what}, {"ours", figure.ours}, {"published", figure.published}});
    }
    object.update(plan_summary(report));
    print_json(object);
  }

  std::string name_;
  std::uint32_t reduction_ = 1;
  std::string format_ = "text";
  std::optional<std::string> trace_path_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_demo_command() { return std::make_unique<DemoCommand>(); }

}  // namespace reweave::cli
