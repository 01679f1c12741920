#pragma once

#include <cstdint>
#include <vector>

#include "engine/expr/kernels/mask.h"
#include "engine/storage/access_path.h"

namespace reweave::engine {

/// The rows of one stretch of a page that have passed a scan's tests so far. Tests only ever narrow them.
class Candidates {
 public:
  /// Starts again with every row of `stretch`.
  void reset(RowRange stretch) {
    stretch_ = stretch;
    is_whole_ = true;
  }

  RowRange stretch() const { return stretch_; }
  bool is_whole() const { return is_whole_; }
  std::uint32_t size() const { return is_whole_ ? stretch_.size() : static_cast<std::uint32_t>(rows_.size()); }

  /// Unless the stretch is whole: the rows, ascending and counted from its start.
  const std::vector<std::uint32_t>& rows() const { return rows_; }

  /// A value for each candidate.
  Vector fetch(const PathColumn& column) const {
    return is_whole_ ? column.read(stretch_) : column.gather(stretch_.first, rows_);
  }

  /// `mask` has a byte for each candidate.
  void keep_marked(const std::uint8_t* mask) {
    if (is_whole_) {
      list_marked(mask, stretch_.size(), rows_);
      is_whole_ = rows_.size() == stretch_.size();
    } else {
      engine::keep_marked(mask, rows_);
    }
  }

  /// Keeps the candidates at `places` among them, which ascend. It may take the memory of `places`.
  void keep(std::vector<std::uint32_t>& places) {
    if (places.size() == size()) return;
    if (!is_whole_) {
      for (std::uint32_t& place : places) place = rows_[place];
    }
    rows_.swap(places);
    is_whole_ = false;
  }

 private:
  RowRange stretch_;
  bool is_whole_ = true;
  std::vector<std::uint32_t> rows_;
};

}  // namespace reweave::engine
