#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <vector>

#include "engine/plan/logical/logical.h"

namespace reweave::engine::logical {

class ColumnSet {
 public:
  ColumnSet() = default;

  /// The columns that `expr` reads.
  explicit ColumnSet(const Expr& expr) { add(expr); }

  void add(ColumnId id);
  void add(const Expr& expr);
  void add(const ColumnSet& other);
  void remove(const ColumnSet& other);

  bool empty() const;
  bool contains(ColumnId id) const { return ((word(id / word_bits) >> (id % word_bits)) & 1) != 0; }
  bool overlaps(const ColumnSet& other) const;
  bool covers(const ColumnSet& other) const;

  /// Ascending.
  std::vector<ColumnId> ids() const;

  friend ColumnSet operator|(ColumnSet a, const ColumnSet& b);
  friend ColumnSet operator&(ColumnSet a, const ColumnSet& b);

 private:
  static constexpr std::uint32_t word_bits = 64;

  std::uint64_t word(std::size_t index) const { return index < words_.size() ? words_[index] : 0; }

  boost::container::small_vector<std::uint64_t, 2> words_;
};

}  // namespace reweave::engine::logical
