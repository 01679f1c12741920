#include "props/shrink/shrink.h"

#include <atomic>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/trace_files.h"
#include "cli/frame/interrupt.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "props/io/files.h"

namespace reweave::cli {
namespace {

class ShrinkCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"shrink",
            "Cut a failing trace down to a small case and a simple schedule",
            {"reweave shrink out/deadlock-3f2a9c01.json -o small.json", "reweave shrink recorded.json --time 5m"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> options{
        {"-o,--output", "FILE", &output_, "Where the result goes; by default beside TRACE, as NAME-shrunk.json"},
        {"--time", "TIME", &time_, "Settle for the smallest case found by then, as Ctrl-C does; 60s by default"},
        {"--seed", "S", &seed_, "The seed of the search for schedules"},
        {"--json", "", &json_, "One JSON object: table_rows, operators, preemptions"}};
    input_.add_to(options, "A trace that fails, simulated or recorded");
    return options;
  }

  ExitStatus run() override {
    const props::Trace trace = input_.load();
    const std::vector<std::string> inputs = input_.input_paths(trace);
    const std::string output =
        output_.value_or(std::filesystem::path(input_.path()).replace_extension().string() + "-shrunk.json");
    props::require_writable(output, inputs);

    const props::TraceSize before = measure(trace);
    const std::optional<props::Trace> shrunk = shrink_with_progress(trace);
    if (!shrunk)
      throw std::runtime_error(input_.path() +
                               " does not fail, and nor does any schedule near it: there is nothing to shrink");
    save_trace(output, *shrunk, inputs);
    print_result(before, *shrunk, output);
    return ExitStatus::passed;
  }

 private:
  std::optional<props::Trace> shrink_with_progress(const props::Trace& trace) const {
    std::atomic<bool> interrupted = false;
    const InterruptWatch watch([&] { interrupted = true; });
    ProgressLine progress;
    const auto proceed = [&](const props::Trace& best) {
      const auto* database = std::get_if<props::Database>(&best.database);
      if (database != nullptr && progress.is_due()) {
        progress.show(std::format("shrinking: {} rows, {} characters of SQL, {} steps",
                                  with_commas(count_rows(*database)), with_commas(best.sql.size()),
                                  with_commas(best.schedule.steps.size())));
      }
      return !interrupted;
    };
    return props::shrink(trace, {time_.value_or(std::chrono::seconds(60)), seed_, proceed});
  }

  void print_result(const props::TraceSize& before, const props::Trace& shrunk, const std::string& path) const {
    const props::TraceSize after = measure(shrunk);
    const std::string_view kind = name_of(shrunk.failure->kind);
    if (json_) {
      print_json({{"table_rows", after.table_rows},
                  {"operators", after.operators},
                  {"preemptions", after.preemptions},
                  {"steps", after.steps},
                  {"sql", shrunk.sql},
                  {"failure", {{"kind", kind}, {"trace", path}}}});
      return;
    }
    TextTable table({{std::string(kind)}, {"before", TextTable::Align::right}, {"after", TextTable::Align::right}});
    table.add_row({"table rows", with_commas(before.table_rows), with_commas(after.table_rows)});
    table.add_row({"operators", with_commas(before.operators), with_commas(after.operators)});
    table.add_row({"steps", with_commas(before.steps), with_commas(after.steps)});
    table.add_row({"preemptions", with_commas(before.preemptions), with_commas(after.preemptions)});
    table.print();
    print_line("\n" + printable(shrunk.sql));
    print_line("replay: reweave replay " + printable(props::shell_quoted(path)));
  }

  TraceOptions input_;
  std::optional<std::string> output_;
  std::optional<Duration> time_;
  std::uint64_t seed_ = 1;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_shrink_command() { return std::make_unique<ShrinkCommand>(); }

}  // namespace reweave::cli
