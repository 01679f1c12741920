#include "engine/plan/logical/column_set.h"

#include <algorithm>
#include <bit>

namespace reweave::engine::logical {

void ColumnSet::add(ColumnId id) {
  if (id / word_bits >= words_.size()) words_.resize(id / word_bits + 1);
  words_[id / word_bits] |= std::uint64_t{1} << (id % word_bits);
}

void ColumnSet::add(const Expr& expr) {
  if (expr.is_column()) add(expr.column_index());
  for (const Expr& argument : expr.arguments()) add(argument);
}

void ColumnSet::add(const ColumnSet& other) {
  if (other.words_.size() > words_.size()) words_.resize(other.words_.size());
  for (std::size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
}

void ColumnSet::remove(const ColumnSet& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.word(i);
}

bool ColumnSet::empty() const {
  return std::ranges::all_of(words_, [](std::uint64_t bits) { return bits == 0; });
}

bool ColumnSet::overlaps(const ColumnSet& other) const {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    if ((words_[i] & other.word(i)) != 0) return true;
  }
  return false;
}

bool ColumnSet::covers(const ColumnSet& other) const {
  for (std::size_t i = 0; i < other.words_.size(); ++i) {
    if ((other.words_[i] & ~word(i)) != 0) return false;
  }
  return true;
}

std::vector<ColumnId> ColumnSet::ids() const {
  std::vector<ColumnId> ids;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    for (std::uint64_t bits = words_[i]; bits != 0; bits &= bits - 1) {
      ids.push_back(static_cast<ColumnId>(i * word_bits + std::countr_zero(bits)));
    }
  }
  return ids;
}

ColumnSet operator|(ColumnSet a, const ColumnSet& b) {
  a.add(b);
  return a;
}

ColumnSet operator&(ColumnSet a, const ColumnSet& b) {
  for (std::size_t i = 0; i < a.words_.size(); ++i) a.words_[i] &= b.word(i);
  return a;
}

}  // namespace reweave::engine::logical
