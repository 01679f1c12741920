#include "props/harness/checkers/claims.h"

#include <format>

#include "engine/data/hash.h"
#include "engine/data/order.h"

namespace reweave::props {
namespace {

/// Negative, zero or positive as `a` comes before, with or after `b`.
int order_of(const engine::Datum& a, const engine::Datum& b, const engine::SortKey& key) {
  if (a.is_null() != b.is_null()) return a.is_null() == key.nulls_first ? -1 : 1;
  const int order = compare(a, b, key.collation);
  return key.descending ? -order : order;
}

bool may_follow(std::span<const engine::Value> last, const engine::Batch& batch,
                std::span<const engine::SortKey> keys) {
  for (std::size_t i = 0; i < last.size(); ++i) {
    if (const int order = order_of(last[i].datum(), batch.columns[keys[i].column].at(0), keys[i])) return order < 0;
  }
  return true;
}

std::uint32_t owner_of_range(const engine::Datum& key, const engine::Properties& claim, std::uint32_t threads) {
  const auto range = std::ranges::count_if(claim.boundaries, [&](const engine::Value& boundary) {
    return compare(boundary.datum(), key, claim.keys.front().collation) <= 0;
  });
  return static_cast<std::uint32_t>(static_cast<std::size_t>(range) * threads / (claim.boundaries.size() + 1));
}

}  // namespace

void OrderChecker::check_batch(engine::TaskId task, engine::NodeId node, const engine::Batch& output) {
  if (output.rows == 0) return;
  const std::vector<engine::SortKey>& keys = audit_.claims[node].order;
  std::vector<engine::Value>& last = last_keys_.at(node, task);
  const auto report = [&](std::uint32_t row) {
    audit_.report(FailureKind::claimed_order, node, "rows lack the order that the plan claims",
                  std::format("row {} of {} belongs before the one that it follows",
                              audit_.flows.at(node, task).rows + row, to_string(task)));
  };
  if (!may_follow(last, output, keys)) report(0);
  for (std::uint32_t row = 1; row < output.rows; ++row) {
    if (compare_rows(output, row - 1, output, row, keys) > 0) return report(row);
  }
  last.clear();
  for (const engine::SortKey& key : keys) last.emplace_back(output.columns[key.column].at(output.rows - 1));
}

void PartitionChecker::check_batch(engine::TaskId task, engine::NodeId node, const engine::Batch& output) {
  const engine::Properties& claim = audit_.claims[node];
  const bool hashed = claim.distribution == engine::Distribution::hashed;
  const std::uint32_t threads = plan_.tasks_of(task.branch).size;
  std::vector<std::uint64_t>& hashes = hashes_.at(node, task);
  if (hashed) {
    if (hashes.size() < output.rows) hashes.resize(output.rows);
    hash_rows(output, claim.keys, hashes.data());
  }
  for (std::uint32_t row = 0; row < output.rows; ++row) {
    const std::uint32_t owner = hashed
                                    ? engine::thread_of_hash(hashes[row], threads)
                                    : owner_of_range(output.columns[claim.keys.front().column].at(row), claim, threads);
    if (owner == task.worker) continue;
    audit_.report(FailureKind::claimed_partitioning, node, "a row is not on the thread that the plan claims",
                  std::format("{} has a row that belongs to worker {}", to_string(task), owner));
    return;
  }
}

void PartitionChecker::finish_run(Ending ending) {
  if (ending != Ending::clean) return;
  for (engine::NodeId node = 0; node < plan_.plan().node_count; ++node) {
    if (audit_.claims[node].distribution != engine::Distribution::replicated || !audit_.all_ended(node)) continue;
    const auto [fewest, most] = std::ranges::minmax(audit_.flows.of(node), {}, &Flow::rows);
    if (fewest.rows == most.rows) continue;
    audit_.report(FailureKind::claimed_partitioning, node, "replicated rows are not on every thread",
                  std::format("one thread has {} rows, and another {}", fewest.rows, most.rows));
  }
}

}  // namespace reweave::props
