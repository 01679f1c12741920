#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/commands/running/plan_report.h"
#include "cli/commands/running/runner.h"
#include "cli/frame/terminal.h"
#include "engine/run/profile.h"

namespace reweave::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"explain",
            "Show a query's plan and its branches; with --analyze, what each thread did",
            {"reweave explain --db shop.db --dop 8 --file query.sql",
             "reweave explain --db shop.db --dop 8 --analyze --cores 8 --file query.sql",
             "reweave explain --db shop.db --format plan --file query.sql > plan.json"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> all;
    queries_.add_to(all);
    settings_.add_to(all);
    all.push_back({"--analyze", "", &analyze_, "Run the query, and count rows, grants, packets, waits and spills"});
    scheduler_.add_to(all);
    all.push_back({"--format", "NAME", &format_, "plan is JSON that --plan reads back", false, plan_formats()});
    all.push_back({"--json", "", &json_, "One JSON object a query: branches, reserved_threads, plan, used_threads"});
    return all;
  }

  ExitStatus run() override {
    const engine::Settings settings = settings_.applied_to(machine_settings());
    Runner runner(scheduler_);
    const auto catalog = queries_.open_database();
    queries_.for_each_query([&](const QueryText& query) {
      explain(engine::PreparedPlan(query.plan(*catalog, settings), settings), query.sql, runner);
    });
    return ExitStatus::passed;
  }

 private:
  void explain(const engine::PreparedPlan& prepared, std::string_view sql, Runner& runner) {
    engine::PlanReport report{prepared, sql};
    engine::Profile profile(prepared);
    RunSummary summary;
    if (analyze_) {
      summary = runner.run(prepared, [](const engine::Batch& /*rows*/) {}, &profile);
      report.profile = &profile;
      report.used_threads = summary.used_threads;
    }
    if (json_) {
      nlohmann::ordered_json object = plan_summary(report);
      summary.add_times_to(object);
      print_json(object);
      return;
    }
    if (std::exchange(has_printed_, true)) print_line();
    print_plan(report, format_);
    if (const auto times = summary.describe_times(); times && format_ == "text") print_line(*times);
  }

  QueryOptions queries_;
  SettingOptions settings_;
  SchedulerOptions scheduler_;
  bool analyze_ = false;
  std::string format_ = "text";
  bool json_ = false;
  bool has_printed_ = false;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace reweave::cli
