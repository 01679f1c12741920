#include "engine/planner/relations/table_relation.h"

#include "engine/plan/properties.h"
#include "engine/planner/search/costs.h"

namespace reweave::engine::search {
namespace {

/// `key function value`, where the value is the same for every row of the table.
struct KeyComparison {
  Function function = Function::equal;
  Expr value;
};

std::optional<KeyComparison> as_key_comparison(const Expr& conjunct, ColumnId key, Collation collation,
                                               const ColumnSet& table_columns) {
  if (!conjunct.is_call() || !is_comparison(conjunct.function())) return std::nullopt;
  for (std::size_t side = 0; side < 2; ++side) {
    const Expr& column = conjunct.arguments()[side];
    const Expr& value = conjunct.arguments()[1 - side];
    if (!column.is_column() || column.column_index() != key || table_columns.overlaps(ColumnSet(value))) continue;
    if (effective_collation(conjunct.collation(), column.type()) != effective_collation(collation, column.type()))
      continue;
    return KeyComparison{side == 0 ? conjunct.function() : mirrored(conjunct.function()), value};
  }
  return std::nullopt;
}

Seek bind_seek(Seek seek, Assembler& assembler) {
  for (Expr& value : seek.prefix) value = assembler.bind(value);
  if (seek.lowest) seek.lowest->value = assembler.bind(seek.lowest->value);
  if (seek.highest) seek.highest->value = assembler.bind(seek.highest->value);
  return seek;
}

}  // namespace

TableRelation::TableRelation(Workspace& workspace, const logical::TableRows& rows, std::vector<Expr> conjuncts,
                             const ColumnSet& columns, const Estimate& estimate)
    : Relation(workspace, columns, estimate), rows_(rows), conjuncts_(std::move(conjuncts)) {
  for (const logical::TableColumn& column : rows.columns) table_columns_.add(column.id);
  add_paths(std::nullopt);
  for (std::uint32_t index = 0; index < table().schema().indexes.size(); ++index) add_paths(index);
}

std::optional<ColumnId> TableRelation::id_at(ColumnIndex position) const {
  const auto found = std::ranges::find(rows_.columns, position, &logical::TableColumn::position);
  return found == rows_.columns.end() ? std::nullopt : std::optional(found->id);
}

std::vector<ColumnIndex> TableRelation::positions_of(const std::vector<ColumnId>& ids) const {
  std::vector<ColumnIndex> positions;
  positions.reserve(ids.size());
  for (const ColumnId id : ids)
    positions.push_back(std::ranges::find(rows_.columns, id, &logical::TableColumn::id)->position);
  return positions;
}

bool TableRelation::is_partitioned_by(const SortKey& key) const {
  const std::optional<Partitioning>& partitioning = table().partitioning();
  return partitioning && id_at(partitioning->column) == key.column &&
         effective_collation(partitioning->collation, workspace().type_of(key.column)) == key.collation;
}

TableRelation& TableRelation::restricted(const std::vector<Expr>& conjuncts, const ColumnSet& columns,
                                         double rows) const {
  std::vector<Expr> all = conjuncts_;
  all.append_range(conjuncts);
  return workspace().make<TableRelation>(rows_, std::move(all), columns & table_columns_,
                                         Estimate{std::max(1.0, rows), estimate().unfiltered_rows});
}

void TableRelation::add_paths(std::optional<std::uint32_t> index) {
  const std::vector<SortKey>& keys = table().schema().keys_of(index);
  const bool reads_first_key = !keys.empty() && id_at(keys[0].column);
  if (!index || reads_first_key) add_path({.index = index, .residual = conjuncts_}, {});
  if (!reads_first_key) return;
  Path path{.index = index, .residual = conjuncts_};
  std::vector<Expr> sought;
  path.seek = find_seek(keys, path.residual, sought);
  if (!sought.empty()) add_path(std::move(path), sought);
}

Seek TableRelation::find_seek(std::span<const SortKey> keys, std::vector<Expr>& residual,
                              std::vector<Expr>& sought) const {
  Seek seek;
  for (const SortKey& key : keys) {
    const std::optional<ColumnId> id = id_at(key.column);
    if (!id) break;
    const auto take = [&](Function exclusive, Function inclusive) -> std::optional<SeekBound> {
      for (auto conjunct = residual.begin(); conjunct != residual.end(); ++conjunct) {
        const auto found = as_key_comparison(*conjunct, *id, key.collation, table_columns_);
        if (!found || (found->function != exclusive && found->function != inclusive)) continue;
        sought.push_back(*conjunct);
        residual.erase(conjunct);
        return SeekBound{found->value, found->function == inclusive};
      }
      return std::nullopt;
    };
    if (const std::optional<SeekBound> equal = take(Function::equal, Function::equal)) {
      seek.prefix.push_back(equal->value);
      continue;
    }
    seek.lowest = take(Function::greater, Function::greater_equal);
    seek.highest = take(Function::less, Function::less_equal);
    break;
  }
  return seek;
}

void TableRelation::add_path(Path path, std::span<const Expr> sought) {
  const std::vector<SortKey>& keys = table().schema().keys_of(path.index);
  const std::vector<ColumnId> ids = columns().ids();
  std::vector<SortKey> order = order_of_scan({rows_.table, path.index, path.seek}, positions_of(ids));
  for (SortKey& key : order) key.column = ids[key.column];
  path.order = workspace().pool.list(order);

  ColumnSet read = columns();
  for (const Expr& conjunct : path.residual) read.add(conjunct);
  double per_row = cost::scan_row + cost::expression * static_cast<double>(path.residual.size());
  for (const logical::TableColumn& column : rows_.columns) {
    if (!read.contains(column.id)) continue;
    const bool is_at_hand = !path.index || std::ranges::contains(keys, column.position, &SortKey::column);
    per_row += is_at_hand ? cost::scan_column : cost::lookup_column;
  }
  const double all = table().rows();
  const double touched = path.seek ? std::max(rows(), all * workspace().estimator.selectivity(rows_, sought)) : all;
  path.work = touched * per_row + (path.seek ? cost::seek : 0);
  paths_.push_back(std::move(path));
}

void TableRelation::propose(const Goal& goal, Proposals& proposals) {
  if (goal.is_keyed() || goal.placement == Placement::gathered) return;
  for (std::uint32_t i = 0; i < paths_.size(); ++i) {
    const Path& path = paths_[i];
    if (!goal.order.is_prefix_of(path.order.keys())) continue;
    proposals.push_back(
        {path.seek ? "seek" : "scan", workspace().elapsed(path.work, goal), {}, i, path.seek ? 6U : 2U});
  }
}

Fragment TableRelation::build(const Proposal& proposal, const Goal& goal, Assembler& assembler) {
  const Path& path = paths_[proposal.variant];
  Scan scan{.table = rows_.table, .index = path.index, .parallel = goal.is_parallel()};
  if (path.seek) scan.seek = bind_seek(*path.seek, assembler);
  if (goal.placement == Placement::partition)
    scan.partition = Expr::parameter(assembler.partition_slot(), Type::integer);

  const std::optional<Expr> predicate = logical::condition_of(path.residual);
  std::vector<ColumnId> read = columns().ids();
  if (predicate) {
    ColumnSet tested = ColumnSet(*predicate) & table_columns_;
    tested.remove(columns());
    read.append_range(tested.ids());
    scan.predicate = assembler.bind(*predicate, read);
  }
  scan.reads = positions_of(read);
  return assembler.make(std::move(scan), std::vector<PlanNode>{}, columns().ids(), rows());
}

std::vector<KeyList> TableRelation::stored_orders() const {
  std::vector<KeyList> orders;
  for (const Path& path : paths_) {
    if (!path.order.empty()) orders.push_back(path.order);
  }
  return orders;
}

}  // namespace reweave::engine::search
