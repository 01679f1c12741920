#include "props/harness/replay.h"

#include <csignal>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/trace_files.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "engine/plan/settings.h"
#include "props/crash/crash_watch.h"
#include "props/io/wording.h"
#include "props/sqlite/connection.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

bool is_debugged() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  return status >> word && word != "0";
}

void print_story(const std::vector<props::NarratedStep>& story) {
  TextTable table({{"step", TextTable::Align::right}, {"thread"}, {"event"}});
  for (const props::NarratedStep& step : story) {
    table.add_row({std::to_string(step.step), printable(step.thread), printable(step.action)});
  }
  table.print();
}

props::Json json_of_story(const std::vector<props::NarratedStep>& story) {
  props::Json steps = props::Json::array();
  for (const props::NarratedStep& step : story) {
    steps.push_back({{"step", step.step}, {"thread", step.thread}, {"event", step.action}});
  }
  return steps;
}

class ReplayCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"replay",
            "Run a trace again: step for step, or else by its grants and packets",
            {"reweave replay out/deadlock-3f2a9c01.json --steps",
             "reweave replay out/deadlock-3f2a9c01.json --set exchange_spill=on --nearby 1000",
             "gdb --args reweave replay out/deadlock-3f2a9c01.json --break-at 41"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> options{
        {"--steps", "", &tell_steps_, "Tell the interleaving in the engine's words"},
        {"--break-at", "STEP", &break_at_, "Stop in the debugger just before this step, on the thread that takes it"},
        {"--nearby", "N", &nearby_, "Check a fix: plan again, and try N nearby schedules", false, {}, 1},
        {"--seed", "S", &seed_, "With --nearby: which schedules"},
        {"--set", "NAME=VALUE", &settings_, "Change one of the trace's settings"},
        {"--out", "DIR", &out_, "With --nearby: where a failure's trace goes"},
        {"--json", "", &json_, "One JSON object"}};
    input_.add_to(options, "A trace from check, props, fuzz or run --record");
    return options;
  }

  ExitStatus run() override {
    if (nearby_ && break_at_) throw std::invalid_argument("--break-at goes with one run, and --nearby makes many");
    const props::Trace trace = load();
    std::optional<props::CrashWatch> crash_watch;
    // A run that never ended is given as long as a campaign gave it.
    const bool hung = trace.failure && trace.failure->kind == props::FailureKind::timeout;
    const std::chrono::seconds patience(hung ? 60 : 0);
    if (!break_at_) crash_watch.emplace([&](const props::Failure& crash) { report_crash(trace, crash); }, patience);
    try {
      return nearby_ ? search_nearby(trace) : replay(trace);
    } catch (const props::BadTrace& error) {
      throw props::BadTrace(std::format("{}: {}", input_.path(), error.what()));
    }
  }

 private:
  props::Trace load() const {
    props::Trace trace = input_.load();
    for (const std::string& assignment : settings_) {
      engine::Settings().set(assignment);
      trace.settings.push_back(assignment);
    }
    if (trace.sqlite_version != props::sqlite_version()) {
      print_notice(std::format("note: the trace was made with SQLite {}, and this is {}",
                               printable(trace.sqlite_version), props::sqlite_version()));
    }
    return trace;
  }

  sim::Breakpoint breakpoint(const props::Trace& trace) const {
    if (!break_at_) return {};
    if (trace.schedule.complete && *break_at_ >= trace.schedule.steps.size()) {
      throw std::invalid_argument(std::format("--break-at {} lies past the trace's {}", *break_at_,
                                              props::counted(trace.schedule.steps.size(), "step")));
    }
    if (!is_debugged()) {
      throw std::invalid_argument(
          std::format("--break-at needs a debugger: gdb -ex run --args reweave replay {} --break-at {}",
                      props::shell_quoted(input_.path()), *break_at_));
    }
    return {*break_at_, [] { std::raise(SIGTRAP); }};
  }

  ExitStatus replay(const props::Trace& trace) const {
    const props::Replay result = props::replay(trace, {breakpoint(trace)});
    std::string summary = std::format("{} replay of {}, {}, digest {}", name_of(result.mode),
                                      props::counted(result.trace.schedule.steps.size(), "step"),
                                      props::counted(result.rows.size(), "row"), digest_of(result.trace));
    if (trace.failure && result.verdict == props::Verdict::pass) {
      const bool is_race = trace.failure->kind == props::FailureKind::data_race;
      summary += std::format(
          "\nthe trace's {} did not recur; {}", name_of(trace.failure->kind),
          is_race ? "only a build with ThreadSanitizer can see one" : "--nearby N tries schedules around it");
    }
    return report(result, input_.path(), summary);
  }

  ExitStatus search_nearby(const props::Trace& trace) const {
    props::NearbySearch search = check_regression(trace, *nearby_, seed_);
    props::Replay result{.verdict = search.inconclusive ? props::Verdict::inconclusive : props::Verdict::pass,
                         .mode = props::ReplayMode::guided,
                         .inconclusive = search.inconclusive};
    std::string path;
    if (search.finding) {
      SavedFailure finding =
          save_failure(shrink_schedule(*search.finding).value_or(*search.finding), out_, input_.input_paths(trace));
      result.verdict = props::Verdict::fail;
      result.trace = std::move(finding.trace);
      path = std::move(finding.path);
    }
    return report(result, path, props::counted(search.schedules, "nearby schedule"), search.schedules);
  }

  void report_crash(props::Trace trace, const props::Failure& crash) const {
    trace.failure = crash;
    report({.verdict = props::Verdict::fail, .trace = std::move(trace)}, input_.path(), "the replay crashed");
  }

  /// `path` is the file of the failure, if there was one.
  ExitStatus report(const props::Replay& result, const std::string& path, const std::string& summary,
                    std::uint64_t schedules = 1) const {
    const bool failed = result.verdict == props::Verdict::fail;
    const bool is_one_run = failed || !nearby_;
    if (json_) {
      props::Json object{{"verdict", name_of(result.verdict)},
                         {"mode", name_of(result.mode)},
                         {"digest", is_one_run ? props::Json(digest_of(result.trace)) : props::Json()},
                         {"rows", nearby_ ? props::Json() : props::json_of_rows(result.rows)},
                         {"failure", failed ? json_of(SavedFailure{result.trace, path}) : props::Json()},
                         {"inconclusive", result.inconclusive ? json_of(*result.inconclusive) : props::Json()},
                         {"divergences", result.divergences},
                         {"schedules", schedules},
                         {"rows_by_thread", result.trace.rows_by_thread}};
      if (tell_steps_) object["steps"] = json_of_story(narrate(result.trace));
      print_json(object);
    } else {
      if (tell_steps_ && is_one_run) print_story(narrate(result.trace));
      for (const std::string& divergence : result.divergences) print_line(printable(divergence));
      if (failed) print_saved_failure({result.trace, path == input_.path() ? "" : path});
      if (!failed && result.inconclusive) print_line(printable(describe(*result.inconclusive)));
      print_line(std::format("{}: {}", styled(result.verdict), summary));
    }
    return exit_status_of(result.verdict);
  }

  TraceOptions input_;
  bool tell_steps_ = false;
  std::optional<std::uint64_t> break_at_;
  std::optional<std::uint64_t> nearby_;
  std::uint64_t seed_ = 1;
  std::vector<std::string> settings_;
  std::string out_ = "out";
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace reweave::cli
