#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "props/harness/harness.h"
#include "props/harness/subject.h"

namespace reweave::props {

/// `SELECT id, k FROM a ORDER BY k` over 48 rows, with long runs of one `k`, and lanes that hold two rows.
inline Case skewed_case(const std::vector<std::string>& more_settings = {}) {
  Table table{.name = "a",
              .columns = {{.name = "id", .type = "INTEGER", .integer_primary_key = true}, {"k", "INTEGER"}}};
  for (std::int64_t id = 0; id < 48; ++id) table.rows.push_back({id, 2 - id / 16});
  Case made{{.tables = {table}},
            "SELECT id, k FROM a ORDER BY k",
            {"dop=2", "force_parallel=on", "page_rows=4", "batch_rows=2", "packet_rows=2", "exchange_packets=1"}};
  made.settings.append_range(more_settings);
  return made;
}

/// A plan for `skewed_case` whose two merging exchanges can stall. Its nodes are numbered as below.
inline constexpr const char* merging_plan = R"({"version": 1, "root":
  {"operator": "exchange", "kind": "gather", "order": [1], "inputs": [
    {"operator": "exchange", "kind": "repartition", "routing": "hash", "keys": [0], "order": [1], "inputs": [
      {"operator": "sort", "keys": [1], "inputs": [
        {"operator": "scan", "table": "a", "parallel": true, "columns": ["id", "k"]}]}]}]}})";
inline constexpr engine::NodeId gather_node = 0;
inline constexpr engine::NodeId repartition_node = 1;
inline constexpr engine::NodeId sort_node = 2;
inline constexpr engine::NodeId scan_node = 3;

inline Report check_case(Case subject_case, HarnessOptions options, std::uint64_t seed = 1) {
  Subject subject(std::move(subject_case));
  Choices choices = Choices::from_seed(seed);
  return Harness(std::move(options)).check(subject, choices, seed);
}

/// The shrunk trace of `merging_plan` stalling.
inline Trace deadlock_trace() {
  return check_case(skewed_case({"exchange_spill=off"}), {.schedules = 500, .plan = merging_plan}).finding.value();
}

}  // namespace reweave::props
