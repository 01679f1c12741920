#pragma once

#include <cstdint>
#include <vector>

#include "props/generate/features.h"
#include "props/generate/term.h"
#include "props/model/database.h"

namespace reweave::props {

/// The few values that all columns and literals of a case draw from, so that joins match and filters pass.
class Domain {
 public:
  Domain(Choices& choices, const Features& features, const GenerateOptions& options, std::uint32_t dop);

  std::size_t size() const { return size_; }

  /// Keys ascend with `rank`, and go on beyond `size()`.
  std::int64_t key(std::size_t rank) const;
  static std::string word(std::size_t rank);

 private:
  std::size_t size_;
  std::vector<std::int64_t> colliding_keys_;
};

struct GeneratedTables {
  std::vector<Table> tables;
  std::vector<Relation> relations;  ///< The same tables, as a query sees them.
};

/// The first column of every table is a key named `k`.
GeneratedTables generate_tables(Choices& choices, Features& features, const Domain& domain);

}  // namespace reweave::props
