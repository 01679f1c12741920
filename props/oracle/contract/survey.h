#pragma once

#include <functional>
#include <string>
#include <vector>

#include "props/oracle/contract/contract.h"
#include "props/oracle/contract/pools.h"
#include "props/oracle/contract/sites.h"

namespace reweave::props {

/// Finds the choices that SQL leaves to an engine, for one query on one database.
class Survey {
 public:
  /// `sql` has no top-level LIMIT, and its views are spelled out.
  Survey(Connection connection, const std::string& sql);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;

  Tokens tokens() const { return tokens_; }
  std::span<const Select> selects() const { return selects_; }

  /// Leaves open each site where the data offers a choice, or where SQLite could not tell.
  Contract probe_sites();

  /// After `probe_sites`, for when SQLite may be wrong about the data: leaves open every site that picks or orders,
  /// and lets any column be spelled otherwise.
  Contract assume_open() const;

  /// After `probe_sites`: the query, with placeholders for the `Pools` in its `picked` columns.
  std::string with_picks() const;

  /// Whether a witness, as of a `Site` in `select`, finds a pool or fails.
  bool has_pools(const Select& select, const Witness& witness) const;

 private:
  /// Runs the query with a witness beside `select`, for every outer row that evaluates it. Returns what varied in the
  /// witness's pools. Throws `SqliteError`.
  std::map<std::size_t, Pools::Variety> watch(const Select& select, Bindings& bindings, const Witness& witness) const;
  void probe(const Select& select, Site& site) const;
  Contract follow(std::span<const Site> sites) const;

  Connection connection_;
  std::string sql_;
  std::vector<Token> tokens_;
  std::vector<Select> selects_;
  std::vector<Site> probed_;
};

}  // namespace reweave::props
