#include "props/harness/harness.h"

#include <algorithm>
#include <format>
#include <string_view>

#include "engine/data/error.h"
#include "engine/data/hash.h"
#include "props/harness/run/judge.h"
#include "props/harness/search/plan_search.h"
#include "props/harness/search/suited_settings.h"

namespace reweave::props {
namespace {

/// Points `slot` at something while it lives.
template <class T>
class Pointing {
 public:
  Pointing(const T*& slot, const T& target) : slot_(slot) { slot_ = &target; }
  Pointing(const Pointing&) = delete;
  Pointing& operator=(const Pointing&) = delete;
  ~Pointing() { slot_ = nullptr; }

 private:
  const T*& slot_;
};

/// The outer loop: the plans of one case.
class CaseSearch {
 public:
  CaseSearch(Workshop& workshop, Subject& subject, Choices& choices, std::uint64_t seed)
      : workshop_(workshop), options_(workshop.options), subject_(subject), choices_(choices), seed_(seed) {}

  Report run() {
    try {
      search_plans();
    } catch (const engine::Error& error) {
      judge_refusal(error);
    }
    if (report_.finding) {
      report_.verdict = Verdict::fail;
    } else if (report_.inconclusive) {
      report_.verdict = Verdict::inconclusive;
    }
    return std::move(report_);
  }

  Trace trace_in_flight() const {
    return plan_search_ != nullptr ? plan_search_->trace_in_flight() : subject_.start_trace(settings_, recipe_);
  }

 private:
  void search_plans() {
    // The first plan is made with the simplest sizes, whatever the stream holds.
    Choices simplest({});
    choose_settings(simplest);
    if (options_.plan) {
      recipe_.kind = Recipe::Kind::given;
      const Planned given = subject_.load_plan(settings_, *options_.plan);
      if (subject_.sql().empty() || consult_oracle()) search(given);
      return;
    }
    // The engine goes first, since it says where in the text an error lies.
    recipe_.kind = Recipe::Kind::serial;
    const Planned serial = subject_.plan(settings_, recipe_);
    if (!consult_oracle()) return;
    run_search(serial, &PlanSearch::run_once);
    recipe_ = {};
    for (std::uint32_t plan = 0; plan < options_.plans && !report_.finding && !report_.stopped; ++plan) {
      search(plan == 0 ? subject_.plan(settings_) : draw_plan());
      if (is_past_share(subject_, report_.work / options_.plans / 2, options_.schedules)) return;
    }
  }

  void choose_settings(Choices& choices) {
    if (options_.suit_settings && !table_rows_) table_rows_ = count_table_rows();
    settings_ =
        subject_.settings(options_.suit_settings ? draw_suited_settings(*table_rows_, choices) : engine::Settings{});
  }

  std::size_t count_table_rows() const {
    constexpr std::size_t guess = 256;
    return subject_.sql().empty() ? guess : subject_.table_rows();
  }

  Planned draw_plan() {
    if (options_.suit_settings) choose_settings(choices_);
    recipe_ = {};
    return subject_.draw_plan(settings_, choices_, recipe_);
  }

  /// False if SQLite refuses the query, or finds it too large to run.
  bool consult_oracle() try {
    const Oracle& oracle = subject_.oracle();
    report_.expected_rows = oracle.rows().size();
    report_.inconclusive = oracle.is_too_large() ? oracle.unanswered() : std::nullopt;
    return !report_.inconclusive;
  } catch (const SqliteError& error) {
    if (subject_.provenance() == Provenance::user) throw;
    // SQLite refuses a rare valid query once it has flattened it. That must not end a long search.
    report_.inconclusive = Inconclusive{std::format("SQLite refuses the query ({})", error.what()), ""};
    return false;
  }

  void search(const Planned& planned) {
    ++report_.tally.plans;
    if (options_.on_plan) options_.on_plan(planned);
    run_search(planned, &PlanSearch::search);
  }

  void run_search(const Planned& planned, std::optional<Trace> (PlanSearch::*how)()) {
    PlanSearch plan_search(workshop_, subject_, planned, scramble(scramble(seed_) + report_.tally.plans), report_);
    const Pointing in_flight(plan_search_, plan_search);
    report_.finding = (plan_search.*how)();
  }

  /// For an error from planning, which is being handled.
  void judge_refusal(const engine::Error& error) {
    if (error.kind() == engine::ErrorKind::overflow) {
      report_.inconclusive = Inconclusive{std::format("the engine gave no answer ({})", error.what()), ""};
      return;
    }
    const bool is_users_own = subject_.provenance() == Provenance::user && !is_always_a_failure(error);
    if (is_users_own || recipe_.kind == Recipe::Kind::given) throw error;
    // If SQLite refuses it too, its error says that the case is at fault.
    if (!is_always_a_failure(error) && consult_oracle()) report_.inconclusive = subject_.oracle().unanswered();
    if (!is_always_a_failure(error) && report_.inconclusive) return;
    report_.finding = ending_in(trace_in_flight(), failure_of(error));
    if (options_.shrink && options_.shrink_case) report_.finding = options_.shrink_case(std::move(*report_.finding));
  }

  Workshop& workshop_;
  const HarnessOptions& options_;
  Subject& subject_;
  Choices& choices_;
  std::uint64_t seed_;
  std::optional<std::size_t> table_rows_;
  Report report_;

  // Of the plan under way.
  engine::Settings settings_;
  Recipe recipe_;
  const PlanSearch* plan_search_ = nullptr;
};

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  plans += other.plans;
  schedules += other.schedules;
  on_threads += other.on_threads;
  repeated += other.repeated;
  faults += other.faults;
  steps += other.steps;
  return *this;
}

class Harness::State {
 public:
  explicit State(HarnessOptions options) : workshop_{std::move(options)} {}

  Report check(Subject& subject, Choices& choices, std::uint64_t seed) {
    CaseSearch search(workshop_, subject, choices, seed);
    const Pointing in_flight(search_, search);
    return search.run();
  }

  std::optional<Trace> trace_in_flight(Failure failure) const {
    if (search_ == nullptr) return std::nullopt;
    return ending_in(search_->trace_in_flight(), std::move(failure));
  }

 private:
  Workshop workshop_;
  const CaseSearch* search_ = nullptr;
};

Harness::Harness(HarnessOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Harness::~Harness() = default;

Report Harness::check(Subject& subject, Choices& choices, std::uint64_t seed) {
  return state_->check(subject, choices, seed);
}

Report Harness::check_generated(Choices& choices, std::uint64_t seed, Focus focus) {
  Subject subject(generate_case(choices, generate_options(focus)));
  return check(subject, choices, seed);
}

Report Harness::check_bytes(std::span<const std::uint8_t> bytes) {
  std::uint64_t seed = 0;
  for (const std::uint8_t byte : bytes) seed = scramble(seed + byte + 1);
  Choices choices(bytes);
  return check_generated(choices, seed);
}

std::optional<Trace> Harness::trace_in_flight(Failure failure) const {
  return state_->trace_in_flight(std::move(failure));
}

GenerateOptions generate_options(Focus focus) {
  return {focus,
          [](std::int64_t key, std::uint32_t dop) { return engine::thread_of_hash(engine::hash_integer(key), dop); }};
}

}  // namespace reweave::props
