#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/data/text.h"
#include "engine/data/value.h"

namespace reweave::engine {

/// The literal candidates of an IN.
class ValueSet {
 public:
  ValueSet(std::vector<Value> values, Collation collation);
  ValueSet(const ValueSet&) = delete;
  ValueSet& operator=(const ValueSet&) = delete;

  bool has_null() const { return has_null_; }

  bool contains(const Datum& datum) const;
  bool contains(double real) const { return contains(Datum::of_real(real)); }

  bool contains(std::int64_t integer) const {
    if (integers_.size() > longest_walk) return std::binary_search(integers_.begin(), integers_.end(), integer);
    return std::count(integers_.begin(), integers_.end(), integer) != 0;
  }

  bool contains(const Text& text) const {
    if (collation_ != Collation::binary || texts_.size() > longest_walk) return contains(Datum::of_text(text.view()));
    return std::find(texts_.begin(), texts_.end(), text) != texts_.end();
  }

 private:
  /// Up to here, comparing with every candidate beats a search that branches.
  static constexpr std::size_t longest_walk = 16;

  Collation collation_;
  bool has_null_;
  /// Without NULL, ascending.
  std::vector<Value> values_;
  std::vector<std::int64_t> integers_;
  /// These point into `values_`.
  std::vector<Text> texts_;
};

}  // namespace reweave::engine
