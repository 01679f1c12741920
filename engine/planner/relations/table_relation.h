#pragma once

#include <optional>
#include <vector>

#include "engine/planner/search/fragment.h"

namespace reweave::engine::search {

/// The rows of a table for which some conjuncts hold, by a scan or a seek along its storage or an index.
class TableRelation final : public Relation {
 public:
  TableRelation(Workspace& workspace, const logical::TableRows& rows, std::vector<Expr> conjuncts,
                const ColumnSet& columns, const Estimate& estimate);

  const Table& table() const { return *rows_.table; }

  /// Whether the table is range-partitioned by `key`.
  bool is_partitioned_by(const SortKey& key) const;

  /// The same rows under further conjuncts, which may read the outer side of a loop join.
  TableRelation& restricted(const std::vector<Expr>& conjuncts, const ColumnSet& columns, double rows) const;

  std::string_view decision() const override { return "access path"; }
  void propose(const Goal& goal, Proposals& proposals) override;
  Fragment build(const Proposal& proposal, const Goal& goal, Assembler& assembler) override;
  std::vector<KeyList> stored_orders() const override;

 private:
  struct Path {
    std::optional<std::uint32_t> index;
    /// With the columns still as ids.
    std::optional<Seek> seek;
    /// The conjuncts that the seek does not stand for.
    std::vector<Expr> residual;
    KeyList order;
    double work = 0;
  };

  std::optional<ColumnId> id_at(ColumnIndex position) const;
  std::vector<ColumnIndex> positions_of(const std::vector<ColumnId>& ids) const;
  void add_paths(std::optional<std::uint32_t> index);
  void add_path(Path path, std::span<const Expr> sought);
  Seek find_seek(std::span<const SortKey> keys, std::vector<Expr>& residual, std::vector<Expr>& sought) const;

  const logical::TableRows& rows_;
  std::vector<Expr> conjuncts_;
  ColumnSet table_columns_;
  std::vector<Path> paths_;
};

}  // namespace reweave::engine::search
