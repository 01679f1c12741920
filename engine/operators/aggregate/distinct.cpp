#include "engine/operators/aggregate/distinct.h"

#include <algorithm>

#include "engine/data/vector_writer.h"

namespace reweave::engine {

namespace {

std::vector<Key> pair_keys(const AggregateCall& call, bool is_grouped) {
  std::vector<Key> keys(call.arguments.size() + (is_grouped ? 1 : 0));
  for (ColumnIndex i = 0; i < keys.size(); ++i) keys[i] = {.column = i, .collation = call.collation};
  return keys;
}

Vector group_column(const Grouping& grouping, std::uint32_t rows) {
  VectorWriter writer(Type::integer, rows);
  auto* groups = writer.values<std::int64_t>();
  if (const auto* each = std::get_if<Selection>(&grouping)) {
    std::copy(each->begin(), each->end(), groups);
  } else {
    const auto [first_group, bounds] = std::get<Runs>(grouping);
    for (std::uint32_t run = 0; run + 1 < bounds.size(); ++run) {
      groups = std::fill_n(groups, bounds[run + 1] - bounds[run], first_group + run);
    }
  }
  return std::move(writer).finish();
}

}  // namespace

DistinctGate::DistinctGate(const AggregateCall& call, Accumulator& accumulator, Workspace& workspace, bool is_grouped,
                           std::size_t sharers)
    : accumulator_(accumulator),
      workspace_(workspace),
      is_grouped_(is_grouped),
      keys_(pair_keys(call, is_grouped)),
      overflow_(workspace, keys_, sharers) {}

void DistinctGate::add(std::span<const Vector> arguments, const Grouping& grouping) {
  const auto* runs = std::get_if<Runs>(&grouping);
  const std::uint32_t first = runs != nullptr ? runs->bounds.front() : 0;
  Batch pairs{.rows = (runs != nullptr ? runs->bounds.back() : arguments[0].size()) - first};
  for (const Vector& argument : arguments) pairs.columns.push_back(argument.slice(first, pairs.rows));
  if (is_grouped_) pairs.columns.push_back(group_column(grouping, pairs.rows));
  pass(pairs, workspace_.share());
}

void DistinctGate::pass(const Batch& pairs, std::uint64_t budget) {
  workspace_.context().charge(pairs.rows);
  ids_.resize(pairs.rows);
  if (is_frozen_) {
    seen_.find(pairs, keys_, ids_.data());
    overflow_.put_off_unknown(pairs, ids_);
    return;
  }
  const std::uint32_t known = seen_.size();
  if (known == 0) seen_ = KeyTable(budget / KeyTable::bytes_per_key(pairs, keys_) + workspace_.batch_rows());
  seen_.insert(pairs, keys_, ids_.data());
  if (seen_.size() == known) return;

  const Batch fresh = seen_.keys().slice(known, seen_.size() - known);
  if (is_grouped_) {
    const auto* groups = fresh.columns.back().values<std::int64_t>();
    ids_.assign(groups, groups + fresh.rows);
    accumulator_.add(fresh.columns, Selection(ids_));
  } else {
    const std::uint32_t bounds[] = {0, fresh.rows};
    accumulator_.add(fresh.columns, Runs{.bounds = bounds});
  }
}

void DistinctGate::release() {
  seen_ = KeyTable(0);
  is_frozen_ = false;
}

void DistinctGate::finish(std::uint64_t budget) {
  for (release(); overflow_.next_pass(); release()) {
    workspace_.context().probe("distinct values spill");
    while (const std::optional<Batch> pairs = overflow_.read()) {
      pass(*pairs, budget);
      if (bytes() > budget && seen_.size() >= workspace_.batch_rows()) freeze();
    }
  }
}

}  // namespace reweave::engine
