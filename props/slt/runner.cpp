#include "props/slt/runner.h"

#include <sqlite3.h>

#include <format>
#include <ranges>

#include "engine/data/error.h"
#include "props/harness/run/in_flight.h"
#include "props/slt/result.h"

namespace reweave::props::slt {
namespace {

/// Sizes that cut even three rows into several pages and packets, and a large table into some dozens.
engine::Settings tiny_settings(std::size_t table_rows, Choices& choices) {
  constexpr std::size_t rows_for_each_unit = 64;
  const auto unit = static_cast<std::uint32_t>(1 + table_rows / rows_for_each_unit);
  const auto draw_up_to = [&](std::size_t most) { return static_cast<std::uint32_t>(1 + choices.below(most)); };
  engine::Settings settings{.dop = 4, .page_rows = unit, .force_parallel = true};
  settings.batch_rows = unit * draw_up_to(4);
  settings.packet_rows = unit * draw_up_to(4);
  settings.grant_pages = draw_up_to(4);
  settings.exchange_packets = settings.merging_packets = draw_up_to(3);
  return settings;
}

std::string summary_of(const Failure& failure) {
  return std::format("{}\n{:s}", name_of(failure.kind), std::views::join_with(describe(failure), '\n'));
}

}  // namespace

Runner::Runner(RunnerOptions options) : options_(std::move(options)) {
  engine::Settings checked;
  for (const std::string& assignment : options_.settings) checked.set(assignment);
}

Outcome Runner::outcome_in_flight(const Failure& crash) {
  Outcome outcome{Status::failed, summary_of(crash)};
  if (planned_) outcome.trace = ending_in(trace_so_far(*subject_, *planned_), crash);
  return outcome;
}

Outcome Runner::run(const Record& record) {
  planned_.reset();
  subject_.reset();
  if (const auto* statement = std::get_if<StatementRecord>(&record.kind)) return run_statement(record.sql, *statement);
  try {
    return run_query(record, std::get<QueryRecord>(record.kind));
  } catch (const engine::Error& error) {
    return {error.kind() == engine::ErrorKind::unsupported ? Status::unsupported : Status::failed, error.what()};
  } catch (const SqliteError& error) {
    return {Status::failed, std::format("SQLite refuses it: {}", error.what())};
  }
}

Outcome Runner::run_statement(const std::string& sql, const StatementRecord& statement) {
  catalog_->invalidate();
  const bool failed = sqlite3_exec(connection_.handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK;
  if (failed == statement.must_fail) return {};
  return {Status::failed, failed ? std::format("SQLite refuses it: {}", sqlite3_errmsg(connection_.handle()))
                                 : "SQLite runs it without the error that the file expects"};
}

Outcome Runner::run_query(const Record& record, const QueryRecord& query) {
  Choices choices = Choices::from_seed(scramble(options_.seed) + record.line);
  Subject& subject = subject_.emplace(*catalog_, "", record.sql, options_.settings);
  const Planned& planned = planned_.emplace(plan(subject, choices));
  if (const std::size_t width = planned.prepared.plan().root.columns.size(); width != query.types.size()) {
    return {Status::failed, std::format("expected {} columns, but got {}", query.types.size(), width)};
  }
  Trial trial(subject, planned);
  const CheckedRun run = trial.simulate(*sim::make_strategy("random", choices.seed()));
  Outcome outcome;
  if (run.failure() != nullptr) {
    outcome = {.status = Status::failed, .trace = trial.trace(run)};
    outcome.reason = summary_of(*outcome.trace->failure);
  } else {
    outcome = judge(query, trial.rows(), run.judgement, subject);
  }
  outcome.parallel = planned.prepared.task_count() > 0;
  return outcome;
}

Planned Runner::plan(Subject& subject, Choices& choices) const {
  const engine::Settings settings = subject.settings(tiny_settings(subject.table_rows(), choices));
  Recipe recipe;
  return options_.random_plans ? subject.draw_plan(settings, choices, recipe) : subject.plan(settings);
}

Outcome Runner::judge(const QueryRecord& query, std::span<const Row> rows, const Judgement& judgement,
                      Subject& subject) {
  const std::vector<std::string> values = render(rows, query);
  if (const std::optional<std::string> difference = find_difference(values, query)) {
    Oracle& oracle = subject.oracle();
    if (!oracle.unanswered() && find_difference(render(oracle.rows(), query), query)) {
      return {Status::failed, *difference + "; SQLite differs from the file too"};
    }
    if (const auto* doubt = std::get_if<Inconclusive>(&judgement))
      return {Status::unsupported, "inconclusive for " + heading_of(*doubt)};
    return {Status::passed_by_contract};
  }
  if (query.label.empty()) return {};
  const std::string hashed = hash_line(values);
  if (hash_by_label_.try_emplace(query.label, hashed).first->second == hashed) return {};
  return {Status::failed, std::format("an earlier query with the label {} had another result", query.label)};
}

}  // namespace reweave::props::slt
