#include "tests/browser/samples/samples.h"

#include <reweave/sim/run.h>

#include <format>

#include "engine/data/error.h"
#include "engine/plan/plan_json.h"
#include "engine/run/execution.h"
#include "props/harness/harness.h"
#include "props/harness/recording.h"

namespace reweave::samples {
namespace {

props::Trace first_finding(const props::Case& sample, props::HarnessOptions options) {
  options.threads_percent = 0;
  options.faults = props::DrawnFaults{.percent = 0};
  props::Subject subject(sample);
  props::Choices choices = props::Choices::from_seed(1);
  return props::Harness(std::move(options)).check(subject, choices, 1).finding.value();
}

}  // namespace

props::Case grouped_count(std::uint32_t rows, std::uint32_t keys, std::uint32_t dop) {
  props::Table sales{.name = "sales",
                     .columns = {{"product", "INTEGER"}, {"quantity", "INTEGER"}},
                     .indexes = {{"by_product", {{"product"}}}}};
  for (std::int64_t row = 0; row < rows; ++row) sales.rows.push_back({row % keys, row % 5});
  return {{{sales}},
          "SELECT product, count(*) AS orders\nFROM sales\nGROUP BY product\nORDER BY product\nOPTION (ORDER GROUP)",
          {std::format("dop={}", dop), "force_parallel=on", "page_rows=2", "batch_rows=1", "packet_rows=1",
           "exchange_packets=1"}};
}

props::Case markup_case() {
  const std::string text(markup);
  const props::Table table{.name = text,
                           .columns = {{text, "TEXT"}},
                           .rows = {{text}, {std::string("bell\a \xff")}, {std::string("plain")}}};
  return {{{table}},
          std::format("SELECT {0} FROM {0} WHERE {0} <> 'x{1}\x01'", props::quote_name(text), text),
          {"dop=2", "force_parallel=on", "page_rows=1"}};
}

props::Trace record(const props::Case& sample, std::uint64_t seed) {
  props::Subject subject(sample);
  const props::Planned planned = subject.plan(subject.settings());
  props::Recording recording(subject, planned);
  recording.simulate(*sim::make_strategy("random", seed), [](const engine::Batch& /*rows*/) {});
  return recording.trace();
}

props::Trace deadlock() {
  props::Case sample = grouped_count(16, 16, 2);
  sample.settings.emplace_back("exchange_spill=off");
  return first_finding(sample, {.plans = 20, .schedules = 200});
}

props::Trace wrong_rows(const props::Case& sample, const std::string& other_sql) {
  props::Subject other(props::Case{sample.database, other_sql, sample.settings});
  return first_finding(sample, {.plan = plan_to_json(other.plan(other.settings()).prepared.plan())});
}

ProfiledPlan::ProfiledPlan(props::Planned plan) : planned(std::move(plan)), profile(planned.prepared) {
  sim::run(*sim::make_strategy("random", 1), [&] {
    engine::Execution execution(planned.prepared, {.observer = &profile});
    try {
      while (execution.next()) continue;
    } catch (const engine::Error& error) {
      sim::require(error.kind() != engine::ErrorKind::internal, error.what());
    }
    used_threads = execution.used_threads();
  });
}

}  // namespace reweave::samples
