#include <reweave/sim/strategy.h>

#include <atomic>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands/checking/verdict.h"
#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/frame/interrupt.h"
#include "cli/frame/terminal.h"
#include "props/crash/crash_watch.h"
#include "props/harness/harness.h"
#include "props/io/wording.h"
#include "props/shrink/shrink.h"

namespace reweave::cli {
namespace {

using props::FaultKind;

bool is_failing_resource(FaultKind kind) {
  using enum FaultKind;
  return kind == failed_read || kind == failed_spill || kind == full_spill || kind == refused_memory;
}

/// --fail-at, --cancel-at, --sweep and what goes with them.
class FaultOptions {
 public:
  void add_to(std::vector<Option>& options) {
    const std::vector<std::string> names(props::fault_kind_names.begin(), props::fault_kind_names.end());
    options.push_back({"--cancel-at", "STEP", &cancel_at_, "Cancel the query at this step of every schedule"});
    options.push_back(
        {"--fail-at", "STEP", &fail_at_, "Fail the first read, spill or request for memory from this step on"});
    options.push_back({"--sweep", "", &sweep_, "Try each fault at each step of each schedule"});
    options.push_back({"--fault", "KIND", &kinds_, "With --fail-at or --sweep: only this kind of fault", false, names});
    options.push_back({"--no-faults", "", &none_, "Inject no faults; otherwise one schedule in five gets one"});
  }

  bool sweeps() const { return sweep_; }
  bool names_a_step() const { return cancel_at_ || fail_at_; }

  props::FaultPolicy policy() const {
    if (std::ranges::count(std::array{names_a_step(), sweep_, none_}, true) > 1) {
      throw std::invalid_argument("give only one of --sweep, --no-faults, and --cancel-at or --fail-at");
    }
    if (!kinds_.empty() && !fail_at_ && !sweep_) throw std::invalid_argument("--fault needs --fail-at or --sweep");
    if (sweep_) return props::SweptFaults{kinds_or([](FaultKind) { return true; })};
    if (!names_a_step()) return none_ ? props::DrawnFaults{0} : props::DrawnFaults{};
    props::FixedFaults fixed;
    if (cancel_at_) fixed.faults.push_back({FaultKind::cancel, props::FromStep{*cancel_at_}});
    if (!fail_at_) return fixed;
    for (const FaultKind kind : kinds_or(is_failing_resource)) {
      fixed.faults.push_back({kind, props::FromStep{*fail_at_}});
    }
    return fixed;
  }

 private:
  /// The kinds that were named, or else those that are `by_default`.
  std::vector<FaultKind> kinds_or(bool (*by_default)(FaultKind)) const {
    std::vector<FaultKind> kinds;
    for (std::size_t i = 0; i < props::fault_kind_names.size(); ++i) {
      const auto kind = static_cast<FaultKind>(i);
      if (kinds_.empty() ? by_default(kind) : std::ranges::count(kinds_, name_of(kind)) > 0) kinds.push_back(kind);
    }
    return kinds;
  }

  std::optional<std::uint64_t> cancel_at_;
  std::optional<std::uint64_t> fail_at_;
  bool sweep_ = false;
  bool none_ = false;
  std::vector<std::string> kinds_;
};

/// What was found of one query, or of all.
struct CheckResult {
  props::Tally tally;
  std::optional<SavedFailure> finding;
  std::optional<props::Inconclusive> inconclusive;
  /// Queries that could not be run at all.
  std::uint64_t refused = 0;

  props::Verdict verdict() const {
    if (finding) return props::Verdict::fail;
    return inconclusive ? props::Verdict::inconclusive : props::Verdict::pass;
  }

  void include(const CheckResult& other) {
    tally += other.tally;
    refused += other.refused;
    if (!finding) finding = other.finding;
    if (!inconclusive) inconclusive = other.inconclusive;
  }

  nlohmann::ordered_json json() const {
    using Json = nlohmann::ordered_json;
    return {{"verdict", name_of(verdict())},
            {"cases", tally.plans},
            {"schedules", tally.schedules},
            {"failure", finding ? json_of(*finding) : Json()},
            {"inconclusive", inconclusive ? json_of(*inconclusive) : Json()},
            {"refused", refused},
            {"on_threads", tally.on_threads},
            {"repeated", tally.repeated},
            {"faults", tally.faults}};
  }

  std::string summary() const {
    return std::format("{}: {}, {} ({} on OS threads, {} run twice, {} with a fault){}", styled(verdict()),
                       props::counted(tally.plans, "plan"), props::counted(tally.schedules, "schedule"),
                       with_commas(tally.on_threads), with_commas(tally.repeated), with_commas(tally.faults),
                       refused == 0 ? "" : std::format("; {} refused", with_commas(refused)));
  }
};

class CheckCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"check",
            "Compare a query with SQLite, over many plans and schedules",
            {"reweave check --db shop.db 'SELECT city, count(*) FROM customer GROUP BY city'",
             "reweave check --db shop.db --file queries.sql --dop 8 --plans 10 --schedules 1000",
             "reweave check --db shop.db --sweep 'SELECT * FROM orders ORDER BY placed LIMIT 5'"}};
  }

  std::vector<Option> options() override {
    std::vector<std::string> strategies(sim::strategy_names().begin(), sim::strategy_names().end());
    // A whole query has far too many schedules for that.
    std::erase(strategies, "exhaustive");
    std::vector<Option> options;
    queries_.add_to(options);
    settings_.add_to(options);
    options.push_back({"--plans", "N", &plans_, "How many plans: the cheapest, then drawn ones", false, {}, 1});
    options.push_back(
        {"--schedules", "N", &schedules_, "Schedules for each plan: 100, or 1 with --sweep", false, {}, 1});
    options.push_back({"--seed", "S", &seed_, "Which plans, schedules and faults"});
    options.push_back({"--strategy", "NAME", &strategy_, "How schedules are drawn", false, strategies});
    options.push_back(
        {"--os-threads", "", &os_threads_, "Run every schedule on OS threads, and none under the scheduler"});
    faults_.add_to(options);
    options.push_back({"--no-shrink", "", &no_shrink_, "Report a failure as it was found"});
    options.push_back({"--out", "DIR", &out_, "Where a failure's trace goes"});
    options.push_back({"--json", "", &json_, "One JSON object for each query; the last line holds the totals"});
    return options;
  }

  ExitStatus run() override {
    settings_.applied_to({});
    const props::HarnessOptions options = harness_options();
    const std::unique_ptr<engine::SqliteCatalog> catalog = queries_.open_database();
    const InterruptWatch watch([this] {
      interrupted_ = true;
      print_notice("reweave: stopping; press Ctrl-C again to quit at once");
    });
    const auto check_query = [&](const QueryText& query) {
      if (!interrupted_) report(query, check(*catalog, query, options));
    };
    queries_.for_each_query(check_query, [&](const engine::Error& error) { report_refusal(error); });
    if (interrupted_ && !total_.inconclusive) total_.inconclusive = interruption();
    return report_totals();
  }

 private:
  static props::Inconclusive interruption() { return {"the check was interrupted", ""}; }

  bool keep_shrinking() {
    if (progress_.is_due()) progress_.show(std::format("query {}: shrinking a failure", checked_ + 1));
    return !interrupted_;
  }

  props::HarnessOptions harness_options() {
    if (os_threads_ && (faults_.sweeps() || faults_.names_a_step())) {
      throw std::invalid_argument(
          "OS threads have no steps, so --os-threads rules out --sweep, --cancel-at and --fail-at");
    }
    props::HarnessOptions options{
        .plans = plans_,
        .schedules = schedules_.value_or(faults_.sweeps() ? 1 : 100),
        .strategy = strategy_,
        .faults = faults_.policy(),
        .suit_settings = true,
        .shrink = !no_shrink_,
        .shrink_case = props::case_shrinker({.proceed = [this](const props::Trace&) { return keep_shrinking(); }})};
    if (faults_.names_a_step()) options.threads_percent = 0;
    if (os_threads_) options.threads_percent = 100;
    options.proceed = [this](const props::Tally& tally) {
      so_far_ = tally;
      if (progress_.is_due()) {
        progress_.show(std::format("query {}: plan {} of {}, {}", checked_ + 1, tally.plans, plans_,
                                   props::counted(tally.schedules, "schedule")));
      }
      return !interrupted_;
    };
    return options;
  }

  CheckResult check(engine::SqliteCatalog& catalog, const QueryText& query, props::HarnessOptions options) {
    if (query.sql.empty()) throw std::invalid_argument("--plan needs the query's SQL too, for SQLite to answer");
    options.plan = query.plan_json;
    so_far_ = {};
    props::Harness harness(std::move(options));
    props::Subject subject(catalog, queries_.database_path(), query.sql, settings_.assignments());
    const props::CrashWatch crash_watch([&](const props::Failure& crash) {
      report(query, result_of({.tally = so_far_, .finding = harness.trace_in_flight(crash)}));
      report_totals();
    });
    props::Choices choices = props::Choices::from_seed(seed_);
    try {
      return result_of(harness.check(subject, choices, seed_));
    } catch (const props::SqliteError& error) {
      throw engine::Error(engine::ErrorKind::bad_sql, std::format("SQLite refuses the query: {}", error.what()));
    }
  }

  CheckResult result_of(props::Report report) {
    progress_.clear();
    CheckResult result{.tally = report.tally, .inconclusive = report.stopped ? interruption() : report.inconclusive};
    if (report.finding) result.finding = save_failure(std::move(*report.finding), out_, queries_.input_paths());
    return result;
  }

  void report(const QueryText& query, const CheckResult& result) {
    total_.include(result);
    ++checked_;
    const bool several = query.one_of_several;
    if (json_) {
      nlohmann::ordered_json line{{"query", checked_}};
      line.update(result.json());
      return several ? print_json(line) : void();
    }
    if (result.finding) print_saved_failure(*result.finding);
    if (result.verdict() == props::Verdict::inconclusive && result.refused == 0)
      print_line(printable(describe(*result.inconclusive)));
    if (several) print_line(std::format("query {}: {}", checked_, result.refused > 0 ? "refused" : result.summary()));
    flush_output();
  }

  void report_refusal(const engine::Error& error) {
    progress_.clear();
    print_notice(std::format("reweave: {}", error.what()));
    report({.one_of_several = true}, {.inconclusive = props::Inconclusive{"the query was refused"}, .refused = 1});
  }

  ExitStatus report_totals() const {
    if (faults_.names_a_step() && total_.tally.faults == 0) {
      print_notice("note: no fault struck, since no schedule had a chance for one from that step on");
    }
    json_ ? print_json(total_.json()) : print_line(total_.summary());
    // A refusal must not hide a failure.
    return total_.refused > 0 && !total_.finding ? ExitStatus::bad_input : exit_status_of(total_.verdict());
  }

  QueryOptions queries_;
  SettingOptions settings_;
  FaultOptions faults_;
  std::uint32_t plans_ = 10;
  std::optional<std::uint64_t> schedules_;
  std::uint64_t seed_ = 1;
  std::string strategy_ = "portfolio";
  bool os_threads_ = false;
  bool no_shrink_ = false;
  std::string out_ = "out";
  bool json_ = false;

  std::atomic<bool> interrupted_ = false;
  ProgressLine progress_;
  std::uint64_t checked_ = 0;
  /// Of the query under way.
  props::Tally so_far_;
  CheckResult total_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace reweave::cli
