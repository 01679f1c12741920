#include <chrono>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/commands/running/result.h"
#include "cli/commands/running/runner.h"
#include "cli/commands/trace_files.h"
#include "cli/frame/terminal.h"
#include "props/io/files.h"
#include "props/io/wording.h"

namespace reweave::cli {
namespace {

std::chrono::nanoseconds time_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

class RunCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"run",
            "Run queries on OS threads, or under the scheduler, and print their rows",
            {"reweave run --db shop.db --dop 4 'SELECT city, count(*) FROM customer GROUP BY city'",
             "reweave run --db shop.sql --file reports.sql --format csv",
             "reweave run --db shop.db --sim --seed 7 --set force_parallel=on --file query.sql",
             "reweave run --db shop.db --record run.json --file query.sql"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> all;
    queries_.add_to(all);
    settings_.add_to(all);
    scheduler_.add_to(all);
    all.push_back({"--record", "TRACE", &trace_path_, "Write a trace that replays this run exactly"});
    all.push_back({"--format", "NAME", &format_, "How to print the rows", false, {"table", "csv", "json"}});
    all.push_back({"--null", "TEXT", &csv_.null, "In CSV: what stands for NULL; an empty field by default"});
    all.push_back(
        {"--exact-text", "", &csv_.exact_text, "In CSV: put no apostrophe before text that looks like a formula"});
    all.push_back({"--json", "", &json_, "One JSON object a query: columns, rows, elapsed_ms"});
    return all;
  }

  ExitStatus run() override {
    const engine::Settings settings = settings_.applied_to(machine_settings());
    csv_.validate();
    if (trace_path_) props::require_writable(*trace_path_, queries_.input_paths());
    Runner runner(scheduler_);
    const auto catalog = queries_.open_database();
    catalog->load_timer().set_clock(time_now);
    queries_.for_each_query([&](const QueryText& query) { run_query(query, *catalog, settings, runner); });
    return ExitStatus::passed;
  }

 private:
  void run_query(const QueryText& query, engine::SqliteCatalog& catalog, const engine::Settings& settings,
                 Runner& runner) {
    // A clock that stands still while tables load and traces are written.
    const auto working_time = [&] { return time_now() - catalog.load_timer().total(); };
    const auto started = working_time();
    const props::Planned planned{engine::PreparedPlan(query.plan(catalog, settings), settings),
                                 {query.plan_json ? props::Recipe::Kind::given : props::Recipe::Kind::planned}};
    Result result(planned.prepared.column_names(), settings.memory_limit / 8);
    const props::BatchSink sink = [&](const engine::Batch& batch) { result.add(batch); };
    const RunSummary summary =
        trace_path_ ? record(query, catalog, planned, sink, runner) : runner.run(planned.prepared, sink);
    const std::chrono::duration<double, std::milli> elapsed = working_time() - started;
    print_result(result, elapsed.count(), summary);
  }

  RunSummary record(const QueryText& query, engine::SqliteCatalog& catalog, const props::Planned& planned,
                    const props::BatchSink& sink, Runner& runner) const {
    if (query.one_of_several) throw std::invalid_argument("--record covers one query, not several");
    std::optional<engine::LoadTimer::Interval> not_timed(catalog.load_timer());
    const props::Subject subject(catalog, queries_.database_path(), query.sql,
                                 planned.prepared.settings().assignments());
    props::Recording recording(subject, planned);
    not_timed.reset();
    return runner.record(recording, sink, [&] {
      const engine::LoadTimer::Interval writing(catalog.load_timer());
      save_trace(*trace_path_, recording.trace(), queries_.input_paths());
    });
  }

  void print_result(Result& result, double elapsed_ms, const RunSummary& summary) {
    if (json_ || format_ == "json") {
      nlohmann::ordered_json times{{"elapsed_ms", elapsed_ms}};
      summary.add_times_to(times);
      result.print_json(times);
      return;
    }
    if (std::exchange(has_printed_, true)) print_line();
    format_ == "csv" ? result.print_csv(csv_) : result.print_table();
    flush_output();
    print_notice(std::format("{} in {:.1f} ms", props::counted(result.rows(), "row"), elapsed_ms));
    if (const auto times = summary.describe_times()) print_notice(*times);
  }

  QueryOptions queries_;
  SettingOptions settings_;
  SchedulerOptions scheduler_;
  std::optional<std::string> trace_path_;
  std::string format_ = "table";
  CsvStyle csv_;
  bool json_ = false;
  bool has_printed_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace reweave::cli
