#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>
#include <format>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/frame/terminal.h"
#include "props/crash/crash_watch.h"
#include "props/io/files.h"
#include "props/slt/runner.h"

namespace reweave::cli {
namespace {

namespace slt = props::slt;

/// All but the last count queries.
struct SltCounts {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t unsupported = 0;
  std::uint64_t skipped = 0;
  std::uint64_t by_contract = 0;
  std::uint64_t parallel = 0;
  std::uint64_t failed_statements = 0;

  void add(const slt::Record& record, const slt::Outcome& outcome) {
    if (std::holds_alternative<slt::StatementRecord>(record.kind)) {
      if (outcome.status == slt::Status::failed) ++failed_statements;
      return;
    }
    ++(outcome.status == slt::Status::failed        ? failed
       : outcome.status == slt::Status::unsupported ? unsupported
                                                    : passed);
    if (outcome.status == slt::Status::passed_by_contract) ++by_contract;
    if (outcome.parallel) ++parallel;
  }

  bool has_failure() const { return failed + failed_statements > 0; }

  nlohmann::ordered_json to_json() const {
    return {{"passed", passed},
            {"failed", failed},
            {"unsupported", unsupported},
            {"skipped", skipped},
            {"by_contract", by_contract},
            {"parallel", parallel},
            {"failed_statements", failed_statements}};
  }

  std::string to_text() const {
    std::string text = std::format("{} passed, {} failed, {} unsupported, {} not for SQLite", with_commas(passed),
                                   with_commas(failed), with_commas(unsupported), with_commas(skipped));
    if (failed_statements > 0) text += std::format("; {} statements failed", with_commas(failed_statements));
    return styled(text, has_failure() ? Style::bad : Style::good);
  }
};

void print_indented(std::string_view text) {
  std::vector<std::string> lines;
  boost::split(lines, text, boost::is_any_of("\n"));
  for (const std::string& line : lines) print_line("  " + printable(line));
}

class SltCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"slt",
            "Run sqllogictest files, each query in a parallel plan under a seeded schedule",
            {"reweave slt select1.test", "reweave slt --dop 3 --seed 7 --random-plans random/*/*.test"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> options{
        {"FILE", "", &files_, "A sqllogictest file", true},
        {"--seed", "S", &runner_options_.seed, "Decides each query's sizes and schedule"},
        {"--random-plans", "", &runner_options_.random_plans, "Draw each plan from the seed, not by cost"},
        {"--out", "DIR", &out_, "Where the traces of the first failures go"},
        {"--json", "", &json_, "One JSON object a failure and a file, then totals: passed, failed, unsupported"}};
    settings_.add_to(options);
    return options;
  }

  ExitStatus run() override {
    runner_options_.settings = settings_.assignments();
    for (const std::string& path : files_) run_file(path);
    print_totals();
    return total_.has_failure() ? ExitStatus::failed : ExitStatus::passed;
  }

 private:
  static constexpr std::uint64_t max_file_bytes = std::uint64_t{256} << 20;
  static constexpr std::size_t max_traces = 10;

  void run_file(const std::string& path) {
    const slt::Script script = slt::parse_script(props::read_file(path, max_file_bytes), path);
    slt::Runner runner(runner_options_);
    SltCounts counts{.skipped = script.skipped_queries};
    total_.skipped += counts.skipped;
    const slt::Record* under_way = nullptr;
    const props::CrashWatch crash_watch([&](const props::Failure& crash) {
      const slt::Outcome outcome = runner.outcome_in_flight(crash);
      total_.add(*under_way, outcome);
      print_failure(path, *under_way, outcome);
      print_totals();
    });
    for (const slt::Record& record : script.records) {
      under_way = &record;
      const slt::Outcome outcome = runner.run(record);
      counts.add(record, outcome);
      total_.add(record, outcome);
      if (outcome.status == slt::Status::unsupported) ++unsupported_by_reason_[outcome.reason];
      if (outcome.status == slt::Status::failed) print_failure(path, record, outcome);
      if (progress_.is_due()) {
        progress_.show(std::format("{}:{}  {} passed, {} failed", printable(path), record.line,
                                   with_commas(total_.passed), with_commas(total_.failed)));
      }
    }
    progress_.clear();
    if (json_) {
      nlohmann::ordered_json object{{"file", path}};
      object.update(counts.to_json());
      print_json(object);
    } else {
      print_line(std::format("{}: {}", printable(path), counts.to_text()));
    }
    flush_output();
  }

  void print_failure(const std::string& path, const slt::Record& record, const slt::Outcome& outcome) {
    progress_.clear();
    std::string trace_path;
    if (outcome.trace && traces_written_++ < max_traces) trace_path = save_failure(*outcome.trace, out_, files_).path;
    if (json_) {
      const std::optional<props::Blame> blame = outcome.trace ? outcome.trace->failure->blame : std::nullopt;
      print_json({{"file", path},
                  {"line", record.line},
                  {"sql", record.sql},
                  {"reason", outcome.reason},
                  {"blame", blame ? nlohmann::ordered_json(name_of(*blame)) : nlohmann::ordered_json()},
                  {"trace", trace_path.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(trace_path)}});
      return;
    }
    print_line(std::format("{}:{}: {}", printable(path), record.line, styled("failed", Style::bad)));
    print_indented(record.sql);
    print_indented(outcome.reason);
    if (!trace_path.empty()) print_indented("replay: reweave replay " + props::shell_quoted(trace_path));
  }

  void print_totals() const {
    if (json_) {
      nlohmann::ordered_json object = total_.to_json();
      object["unsupported_by_reason"] = unsupported_by_reason_;
      print_json(object);
      return;
    }
    for (const auto& [reason, queries] : unsupported_by_reason_) {
      print_line(std::format("unsupported, {} times: {}", with_commas(queries), printable(reason)));
    }
    print_line(std::format("{} queries ran in parallel; {} passed with another answer that SQL allows",
                           with_commas(total_.parallel), with_commas(total_.by_contract)));
    print_line("total: " + total_.to_text());
  }

  std::vector<std::string> files_;
  SettingOptions settings_;
  slt::RunnerOptions runner_options_;
  std::string out_ = "out";
  bool json_ = false;

  SltCounts total_;
  std::map<std::string, std::uint64_t> unsupported_by_reason_;
  std::size_t traces_written_ = 0;
  ProgressLine progress_;
};

}  // namespace

std::unique_ptr<Command> make_slt_command() { return std::make_unique<SltCommand>(); }

}  // namespace reweave::cli
