#include "props/oracle/matching.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace reweave::props {
namespace {

/// The rows [begin, end) tie, and [kept_begin, kept_end) is the part within LIMIT and OFFSET.
struct TieGroup {
  std::size_t begin;
  std::size_t end;
  std::size_t kept_begin;
  std::size_t kept_end;

  std::size_t kept() const { return kept_end - kept_begin; }
  std::size_t spare() const { return end - begin - kept(); }
};

bool are_close(const Value& left, const Value& right, const Tolerances& tolerances, std::size_t position) {
  const auto tolerance = tolerances.find(position);
  if (tolerance == tolerances.end()) return false;
  const auto* a = std::get_if<double>(&left);
  const auto* b = std::get_if<double>(&right);
  return a != nullptr && b != nullptr && (*a == *b || std::abs(*a - *b) <= tolerance->second.around(*a));
}

/// A sort key as a REAL, since keys are canonical and 3.0 has become 3.
Value as_real(const Value& key) {
  const auto* integer = std::get_if<std::int64_t>(&key);
  return integer != nullptr ? Value(static_cast<double>(*integer)) : key;
}

/// Rows whose rounded keys are close may come in either order, whatever their later keys.
bool may_swap(const Row& left, const Row& right, const Leniency& leniency) {
  for (std::size_t key = 0; key < left.size(); ++key) {
    const bool rounded = leniency.rounded_keys.contains(key);
    if (rounded && are_close(as_real(left[key]), as_real(right[key]), leniency.rounded_keys, key)) return true;
    if (left[key] != right[key]) return false;
  }
  return true;
}

std::vector<TieGroup> tie_groups(const Answer& answer, const Leniency& leniency) {
  std::vector<TieGroup> groups;
  for (std::size_t begin = 0, end = 0; begin < answer.last; begin = end) {
    end = answer.keys.empty() ? answer.rows.size() : begin + 1;
    while (end < answer.rows.size() && may_swap(answer.keys[end - 1], answer.keys[end], leniency)) ++end;
    const TieGroup group{begin, end, std::max(begin, answer.first), std::min(end, answer.last)};
    if (group.kept_begin < group.kept_end) groups.push_back(group);
  }
  return groups;
}

/// Expected rows that are waiting to be paired with an actual one.
class RowPool {
 public:
  RowPool(const Answer& answer, std::size_t begin, std::size_t end, const Leniency& leniency)
      : rows_(answer.rows), leniency_(leniency) {
    for (std::size_t i = begin; i < end; ++i) waiting_.emplace(place_of(rows_[i]), i);
  }

  /// Removes a row that `actual` may stand for, and returns its position.
  std::optional<std::size_t> take(const Row& actual) {
    const auto [hash, real] = place_of(actual);
    const Tolerances& rounded = leniency_.rounded_columns;
    const double reach = rounded.empty() || std::isinf(real) ? 0 : rounded.begin()->second.around(real);
    const auto end = waiting_.upper_bound({hash, real + reach});
    for (auto it = waiting_.lower_bound({hash, real - reach}); it != end; ++it) {
      if (stands_for(actual, rows_[it->second])) return waiting_.extract(it).mapped();
    }
    return std::nullopt;
  }

 private:
  /// The hash of a row's exact values, and its first rounded one.
  using Place = std::pair<std::uint64_t, double>;

  Value respelled(const Value& value) const {
    return leniency_.spellings.contains(value) ? any_spelling(value) : value;
  }

  Place place_of(const Row& row) const {
    const Tolerances& rounded = leniency_.rounded_columns;
    Place place;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Value value = rounded.contains(i) ? as_real(row[i]) : row[i];
      const auto* real = rounded.contains(i) ? std::get_if<double>(&value) : nullptr;
      if (real == nullptr) {
        place.first = (place.first * 31) + hash_of(respelled(value));
      } else if (i == rounded.begin()->first && !std::isnan(*real)) {
        place.second = *real;
      }
    }
    return place;
  }

  bool stands_for(const Row& actual, const Row& expected) const {
    if (actual.size() != expected.size()) return false;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (are_close(actual[i], expected[i], leniency_.rounded_columns, i)) continue;
      if (respelled(actual[i]) != respelled(expected[i])) return false;
    }
    return true;
  }

  const std::vector<Row>& rows_;
  const Leniency& leniency_;
  std::multimap<Place, std::size_t> waiting_;
};

/// Whether two rows changed places although both sides saw the same sums in them, so that later keys had to decide.
bool ignores_later_keys(const Answer& expected, std::span<const Row, 2> actual, std::size_t first, std::size_t second,
                        const Leniency& leniency) {
  if (first < second || leniency.rounded_keys.empty() || expected.keys[first] == expected.keys[second]) return false;
  return std::all_of(leniency.rounded_keys.begin(), leniency.rounded_keys.end(), [&](const auto& rounded) {
    const std::size_t key = rounded.first;
    const std::size_t column = expected.key_columns[key];
    return column < actual[0].size() && actual[0][column] == actual[1][column] &&
           expected.keys[first][key] == expected.keys[second][key] && expected.rows[first] != expected.rows[second];
  });
}

std::vector<MisorderedRow> misplaced_rows(const Answer& expected, const std::vector<TieGroup>& groups,
                                          std::span<const Row> actual, const Leniency& leniency) {
  std::vector<MisorderedRow> misplaced;
  for (const TieGroup& group : groups) {
    RowPool pool(expected, group.begin, group.end, leniency);
    std::optional<std::size_t> previous;
    for (std::size_t i = group.kept_begin; i < group.kept_end; ++i) {
      const std::size_t position = i - expected.first;
      const std::optional<std::size_t> partner = pool.take(actual[position]);
      if (!partner || (previous && ignores_later_keys(expected, actual.subspan(position - 1).first<2>(), *previous,
                                                      *partner, leniency))) {
        misplaced.push_back({position, actual[position], expected.rows[i]});
      }
      previous = partner;
    }
  }
  return misplaced;
}

/// Compares as bags. Of a group that LIMIT cuts, rows are missing only if too few of them came.
Mismatch bag_difference(const Answer& expected, const std::vector<TieGroup>& groups, std::span<const Row> actual,
                        const Leniency& leniency) {
  Mismatch mismatch{expected.last - expected.first, actual.size()};
  RowPool pool(expected, groups.empty() ? 0 : groups.front().begin, groups.empty() ? 0 : groups.back().end, leniency);
  std::vector<bool> paired(expected.rows.size());
  for (const Row& row : actual) {
    if (const auto partner = pool.take(row)) {
      paired[*partner] = true;
    } else {
      mismatch.unexpected.push_back(row);
    }
  }
  for (const TieGroup& group : groups) {
    std::vector<Row> absent;
    for (std::size_t i = group.begin; i < group.end; ++i) {
      if (!paired[i]) absent.push_back(expected.rows[i]);
    }
    absent.resize(absent.size() - std::min(absent.size(), group.spare()));
    mismatch.missing.append_range(absent);
  }
  return mismatch;
}

}  // namespace

double Tolerance::around(double value) const { return std::max(absolute, relative * std::abs(value)); }

AnswerDigest::AnswerDigest(const Answer& answer) : count_(answer.last - answer.first) {
  for (const TieGroup& ties : tie_groups(answer, {})) {
    Group& group = groups_.emplace_back(Group{ties.kept()});
    for (std::size_t i = ties.begin; i < ties.end; ++i) {
      const std::uint64_t hash = hash_of(answer.rows[i]);
      group.hash_sum += hash;
      if (ties.spare() > 0) group.candidates.push_back(hash);
    }
    std::sort(group.candidates.begin(), group.candidates.end());
  }
}

bool AnswerDigest::accepts(std::span<const Row> actual) const {
  if (actual.size() != count_) return false;
  for (const Group& group : groups_) {
    const std::span<const Row> rows = actual.first(group.count);
    actual = actual.subspan(group.count);
    if (group.candidates.empty()) {
      std::uint64_t hash_sum = 0;
      for (const Row& row : rows) hash_sum += hash_of(row);
      if (hash_sum != group.hash_sum) return false;
      continue;
    }
    std::vector<std::uint64_t> hashes(rows.size());
    std::transform(rows.begin(), rows.end(), hashes.begin(), [](const Row& row) { return hash_of(row); });
    std::sort(hashes.begin(), hashes.end());
    if (!std::includes(group.candidates.begin(), group.candidates.end(), hashes.begin(), hashes.end())) return false;
  }
  return true;
}

std::optional<Mismatch> find_mismatch(const Answer& expected, std::span<const Row> actual, const Leniency& leniency) {
  const std::vector<TieGroup> groups = tie_groups(expected, leniency);
  std::vector<MisorderedRow> misplaced;
  if (actual.size() == expected.last - expected.first) {
    misplaced = misplaced_rows(expected, groups, actual, leniency);
    if (misplaced.empty()) return std::nullopt;
  }
  Mismatch mismatch = bag_difference(expected, groups, actual, leniency);
  if (mismatch.missing.empty() && mismatch.unexpected.empty()) mismatch.misordered = std::move(misplaced);
  return mismatch;
}

bool has_unread_ties(const Answer& answer) {
  if (!answer.truncated || answer.first == answer.last) return false;
  return answer.keys.empty() || answer.keys[answer.last - 1] == answer.keys.back();
}

}  // namespace reweave::props
