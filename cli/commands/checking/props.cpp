#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <random>
#include <ranges>
#include <thread>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/frame/duration.h"
#include "cli/frame/interrupt.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "props/crash/crash_watch.h"
#include "props/suites/campaign.h"

namespace reweave::cli {
namespace {

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

void print_reached(std::string_view what, const props::Counts& reached, const std::vector<std::string>& missed,
                   bool with_counts) {
  print_line(std::format("{:<14}{} of {} reached", what, reached.size(), reached.size() + missed.size()));
  for (const auto& [label, count] : with_counts ? reached : props::Counts{}) {
    print_line(std::format("  {:>11}  {}", with_commas(count), label));
  }
  constexpr std::size_t most_in_brief = 8;
  const std::size_t shown = with_counts ? missed.size() : std::min(missed.size(), most_in_brief);
  for (std::size_t i = 0; i < shown; ++i) print_line(std::format("  {:>11}  {}", "never", missed[i]));
  if (shown < missed.size()) print_line(std::format("  {:>11}  and {} more", "never", missed.size() - shown));
}

class PropsCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"props",
            "Run the property suites on generated tables, queries, plans and schedules",
            {"reweave props", "reweave props --time 10m --jobs 8", "reweave props joins faults --cases 500 --seed 7",
             "reweave props exchanges --set exchange_spill=off", "reweave props --list"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> options{
        {"SUITE", "", &suite_names_, "The suites to run; all of them if none is named"},
        {"--list", "", &list_, "List the suites"},
        {.names = "--cases",
         .value_name = "N",
         .target = &campaign_.cases,
         .help = "Stop after this many cases",
         .least = 1},
        {"--time", "TIME", &campaign_.time, "Stop after this long, such as 90s or 1h; 10s if there is no other limit"},
        {.names = "--jobs",
         .value_name = "N",
         .target = &jobs_,
         .help = "Cases at once; by default one for each core",
         .least = 1},
        {"--seed", "S", &seed_,
         "The seed of the first case, which the next ones count up from; by default a fresh one"},
        {"--keep-going", "", &campaign_.keep_going, "Go on after a failure, and report the first of each cause"},
        {"--out", "DIR", &out_, "Where the traces of failures go"},
        {"--counts", "", &counts_, "Show how often each plan shape and probe was reached"},
        {"--json", "", &json_,
         "A JSON object for each failure, and then one of totals: verdict, cases, schedules, failure"}};
    settings_.add_to(options);
    return options;
  }

  ExitStatus run() override {
    for (const std::string& name : suite_names_) campaign_.suites.push_back(&props::suite_named(name));
    if (suite_names_.empty()) {
      for (const props::Suite& suite : props::all_suites()) campaign_.suites.push_back(&suite);
    }
    if (list_) return list_suites();
    settings_.applied_to({});  // Refuses a bad setting now, rather than in every case.
    campaign_.settings = settings_.assignments();

    constexpr std::uint32_t most_jobs = 1024;
    if (jobs_ > most_jobs) throw std::invalid_argument(std::format("--jobs is at most {}", most_jobs));
    campaign_.jobs = jobs_.value_or(std::max(std::thread::hardware_concurrency(), 1U));
    campaign_.seed = seed_ ? *seed_ : std::random_device()();
    if (!campaign_.cases && !campaign_.time) campaign_.time = std::chrono::seconds(10);
    if (campaign_.time) campaign_.time_for_a_case = std::chrono::milliseconds(250);
    std::stop_source interrupt;
    campaign_.stop = interrupt.get_token();
    const InterruptWatch watch([&] { interrupt.request_stop(); });

    const props::CrashWatch crash_watch([this](const props::Failure& crash) { report_crash(crash); });

    const props::Summary summary =
        props::run_campaign(campaign_, {[this](const props::Summary& so_far) { show_progress(so_far); },
                                        [this](const props::CampaignFinding& finding) { report(finding); }});
    progress_.clear();
    json_ ? print_totals_as_json(summary) : print_totals(summary);
    return summary.failed > 0 ? ExitStatus::failed : ExitStatus::passed;
  }

 private:
  Duration elapsed() const { return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start_); }

  std::string per_second(std::uint64_t count) const {
    return with_commas(count * 1000 / static_cast<std::uint64_t>(std::max<Duration::rep>(elapsed().count(), 1)));
  }

  ExitStatus list_suites() const {
    TextTable table({{"suite"}, {"property"}});
    for (const props::Suite* suite : campaign_.suites) {
      if (json_) print_json({{"suite", suite->name}, {"property", suite->claim}});
      table.add_row({std::string(suite->name), std::string(suite->claim)});
    }
    if (!json_) table.print();
    return ExitStatus::passed;
  }

  void show_progress(const props::Summary& summary) {
    if (!progress_.is_due()) return;
    progress_.show(std::format("{}  {} cases  {} schedules ({}/s)  {} failed", format_duration(elapsed()),
                               with_commas(summary.cases), with_commas(summary.tally.schedules),
                               per_second(summary.tally.schedules), with_commas(summary.failed)));
  }

  void report(const props::CampaignFinding& found) {
    progress_.clear();
    const std::optional<props::Trace>& trace = found.finding.trace;
    const std::optional<SavedFailure> saved = trace ? std::optional(save_failure(*trace, out_)) : std::nullopt;
    const std::string lines = std::ranges::to<std::string>(std::views::join_with(found.finding.lines, '\n'));
    nlohmann::ordered_json failure =
        saved ? json_of(*saved)
              : nlohmann::ordered_json{{"kind", found.finding.kind}, {"trace", nullptr}, {"message", lines}};
    failure.update({{"suite", found.suite->name}, {"seed", found.seed}});
    if (first_failure_.is_null()) first_failure_ = failure;

    if (json_) {
      print_json({{"verdict", "fail"}, {"failure", failure}});
    } else {
      if (saved) print_line(printable(trace->sql));
      saved ? print_saved_failure(*saved) : print_line(styled(found.finding.kind, Style::bad) + '\n' + lines);
      std::string again = std::format("reweave props {} --seed {} --cases 1", found.suite->name, found.seed);
      for (const std::string& setting : campaign_.settings) again += " --set " + props::shell_quoted(setting);
      print_line("search again: " + printable(again) + '\n');
    }
    flush_output();
  }

  void report_crash(const props::Failure& crash) {
    const auto found = props::case_in_flight(crash);
    found ? report(*found) : print_notice(std::format("reweave: {}, from seed {}", crash.message, campaign_.seed));
  }

  void print_totals(const props::Summary& summary) const {
    const props::Tally& tally = summary.tally;
    const auto row = [](std::string_view label, const std::string& text) {
      print_line(std::format("{:<14}{}", label, text));
    };
    row("cases",
        std::format("{} ({}/s), from seed {}", with_commas(summary.cases), per_second(summary.cases), campaign_.seed));
    row("schedules", std::format("{} ({}/s): {} with a fault, {} run twice, {} on OS threads",
                                 with_commas(tally.schedules), per_second(tally.schedules), with_commas(tally.faults),
                                 with_commas(tally.repeated), with_commas(tally.on_threads)));
    if (summary.queries > 0) {
      row("queries", std::format("{} with {} plans: {:.1f}% empty, {:.1f}% inconclusive", with_commas(summary.queries),
                                 with_commas(tally.plans), percent(summary.empty, summary.queries),
                                 percent(summary.inconclusive, summary.queries)));
      for (const auto& [reason, count] : summary.reasons)
        print_line(std::format("  {:>11}  {}", with_commas(count), printable(reason)));
      print_reached("plan shapes", summary.census.shapes, summary.census.missed_shapes(), counts_);
    }
    print_reached("probes", summary.census.probes, summary.census.missed_probes(), counts_);
    const std::string time = format_duration(elapsed());
    print_line(summary.failed == 0
                   ? styled("pass", Style::good) + " in " + time
                   : styled("fail", Style::bad) + std::format(": {} of {} cases, in {}", with_commas(summary.failed),
                                                              with_commas(summary.cases), time));
  }

  void print_totals_as_json(const props::Summary& summary) const {
    print_json({{"verdict", summary.failed > 0 ? "fail" : "pass"},
                {"cases", summary.cases},
                {"schedules", summary.tally.schedules},
                {"failure", first_failure_},
                {"seed", campaign_.seed},
                {"elapsed_ms", elapsed().count()},
                {"failed", summary.failed},
                {"queries", summary.queries},
                {"plans", summary.tally.plans},
                {"steps", summary.tally.steps},
                {"empty", summary.empty},
                {"inconclusive", summary.inconclusive},
                {"inconclusive_reasons", summary.reasons},
                {"shapes", summary.census.shapes},
                {"missed_shapes", summary.census.missed_shapes()},
                {"probes", summary.census.probes},
                {"missed_probes", summary.census.missed_probes()}});
  }

  std::vector<std::string> suite_names_;
  SettingOptions settings_;
  props::CampaignOptions campaign_;
  std::optional<std::uint32_t> jobs_;
  std::optional<std::uint64_t> seed_;
  std::string out_ = "out";
  bool list_ = false;
  bool counts_ = false;
  bool json_ = false;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ProgressLine progress_;
  nlohmann::ordered_json first_failure_;
};

}  // namespace

std::unique_ptr<Command> make_props_command() { return std::make_unique<PropsCommand>(); }

}  // namespace reweave::cli
