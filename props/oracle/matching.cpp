#include "props/oracle/matching.h"

#include <algorithm>
#include <compare>
#include <ranges>

#include "props/oracle/pairing.h"

namespace reweave::props {
namespace {

using enum Freedom::Kind;

/// The rows [begin, end) tie, and [kept_begin, kept_end) is the part within LIMIT and OFFSET.
struct TieGroup {
  std::size_t begin;
  std::size_t end;
  std::size_t kept_begin;
  std::size_t kept_end;

  std::size_t kept() const { return kept_end - kept_begin; }
  std::size_t spare() const { return end - begin - kept(); }
};

/// Whether a choice can move a row by this key. A spelling cannot, if the key's collation takes it for the same.
bool is_open(const Answer::Key& key, const Freedom& freedom) {
  if (freedom.kind != respelled || freedom.spellings.empty()) return freedom.is_open();
  std::set<Value> by_key;
  std::set<Value> by_any;
  for (const Value& value : freedom.spellings) {
    by_key.insert(canonical(value, key.collation));
    by_any.insert(any_spelling(value));
  }
  return by_key.size() > by_any.size();
}

/// Rows whose rounded keys are close may come in either order, whatever their later keys.
bool may_swap(const Answer& answer, std::size_t row, std::span<const Answer::Key> keys, const Contract* contract) {
  for (const auto& key : keys) {
    const Value& left = answer.at(row - 1, key.column);
    const Value& right = answer.at(row, key.column);
    const auto rounding = contract != nullptr ? contract->columns[key.column].rounding : std::nullopt;
    if (rounding && std::holds_alternative<double>(left) && rounding->allows(left, right)) return true;
    if (left != right && canonical(left, key.collation) != canonical(right, key.collation)) return false;
  }
  return true;
}

std::vector<TieGroup> tie_groups(const Answer& answer, std::span<const Answer::Key> keys, const Contract* contract) {
  std::vector<TieGroup> groups;
  for (std::size_t begin = 0, end = 0; begin < answer.last; begin = end) {
    end = begin + 1;
    while (end < answer.rows.size() && may_swap(answer, end, keys, contract)) ++end;
    const TieGroup group{begin, end, std::max(begin, answer.first), std::min(end, answer.last)};
    if (group.kept_begin < group.kept_end) groups.push_back(group);
  }
  return groups;
}

/// As ORDER BY compares. Unordered for text beyond ASCII, whose order depends on the database's encoding.
std::partial_ordering order_of(const Value& left, const Value& right, const Answer::Key& key) {
  const auto rank = [&](const Value& value) -> std::pair<long double, Value> {
    constexpr long double beyond_numbers = 1e1000L;
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return {*integer, Null{}};
    if (const auto* real = std::get_if<double>(&value))
      return {std::clamp<long double>(*real, -1e400L, 1e400L), Null{}};
    if (std::holds_alternative<Null>(value))
      return {key.nulls_first == key.descending ? 2 * beyond_numbers : -beyond_numbers, value};
    return {beyond_numbers, canonical(value, key.collation)};
  };
  const auto is_beyond_ascii = [](const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr && std::ranges::any_of(*text, [](unsigned char byte) { return byte == 0 || byte > 127; });
  };
  if (left != right && (is_beyond_ascii(left) || is_beyond_ascii(right))) return std::partial_ordering::unordered;
  return key.descending ? rank(right) <=> rank(left) : rank(left) <=> rank(right);
}

class Matcher {
 public:
  Matcher(const Answer& expected, std::span<const Row> actual, const Contract& contract, const Pools* pools)
      : expected_(expected),
        actual_(actual),
        contract_(contract),
        pools_(pools),
        open_key_(std::ranges::find_if(expected.keys,
                                       [&](const auto& key) { return is_open(key, contract.columns[key.column]); })),
        groups_(tie_groups(expected, {expected.keys.begin(), open_key_}, &contract)),
        pairing_(contract.columns, pools) {}

  Comparison run() {
    Mismatch mismatch{expected_.last - expected_.first, actual_.size()};
    const bool has_right_count = mismatch.expected_count == mismatch.actual_count;
    if (has_right_count) mismatch.misordered = misplaced_rows();
    if (!has_right_count || !mismatch.misordered.empty()) {
      compare_as_bags(mismatch);
    } else {
      mismatch.unexpected = overdrawn_rows();
      if (mismatch.unexpected.empty()) mismatch.misordered = unsorted_rows();
      if (mismatch.unexpected.empty() && mismatch.misordered.empty()) return verdict_on_the_rest();
    }
    if (contract_.rows) return *contract_.rows;
    if (has_right_count && expected_.truncated && !groups_.empty() && groups_.back().end == expected_.rows.size()) {
      return Inconclusive{"the limit may keep any of more rows than were read"};
    }
    return mismatch;
  }

 private:
  /// An expected row, as SQLite itself would give it.
  Row shown(std::size_t position) const {
    Row row = expected_.rows[position];
    for (Value& value : row) value = pools_ != nullptr ? pools_->resolved(value) : value;
    return row;
  }

  std::span<const Row> rows_between(std::size_t begin, std::size_t end) const {
    return std::span(expected_.rows).first(end).subspan(begin);
  }

  std::vector<MisorderedRow> misplaced_rows() {
    std::vector<MisorderedRow> misplaced;
    for (const TieGroup& group : groups_) {
      const std::size_t start = group.kept_begin - expected_.first;
      const auto partners = pairing_.pair(rows_between(group.begin, group.end), actual_.subspan(start, group.kept()));
      for (std::size_t i = 0; i < partners.size(); ++i) {
        if (!partners[i]) misplaced.push_back({start + i, actual_[start + i], shown(group.kept_begin + i)});
      }
    }
    return misplaced;
  }

  /// Of a group that LIMIT cuts, rows are missing only if too few of them came.
  void compare_as_bags(Mismatch& mismatch) {
    const std::size_t begin = groups_.empty() ? 0 : groups_.front().begin;
    const auto partners = pairing_.pair(rows_between(begin, groups_.empty() ? 0 : groups_.back().end), actual_);
    std::vector<bool> is_paired(expected_.rows.size());
    for (const auto& [row, partner] : std::views::zip(actual_, partners)) {
      if (partner) {
        is_paired[begin + *partner] = true;
      } else {
        mismatch.unexpected.push_back(row);
      }
    }
    for (const TieGroup& group : groups_) {
      auto absent =
          std::views::iota(group.begin, group.end) | std::views::filter([&](std::size_t i) { return !is_paired[i]; });
      for (const std::size_t i : absent | std::views::drop(group.spare())) mismatch.missing.push_back(shown(i));
    }
    if (!mismatch.missing.empty() || !mismatch.unexpected.empty()) mismatch.misordered.clear();
  }

  std::vector<Row> overdrawn_rows() const {
    for (std::size_t column = 0; pools_ != nullptr && !actual_.empty() && column < actual_[0].size(); ++column) {
      if (contract_.columns[column].kind != picked) continue;
      std::vector<Row> rows = pools_->overdrawn(expected_.rows, actual_, column);
      if (!rows.empty()) return rows;
    }
    return {};
  }

  /// Where the expected rows could not settle the order, the actual rows must at least follow their own keys.
  std::vector<MisorderedRow> unsorted_rows() {
    const auto is_rounded = [&](const auto& key) { return contract_.columns[key.column].rounding.has_value(); };
    if (open_key_ == expected_.keys.end() && std::ranges::none_of(expected_.keys, is_rounded)) return {};
    for (std::size_t i = 1; i < actual_.size(); ++i) {
      std::partial_ordering order = std::partial_ordering::equivalent;
      for (const auto& key : expected_.keys) {
        if (order != 0) break;
        const bool is_shown = key.column < actual_[i].size() && contract_.columns[key.column].kind != unknown;
        order = is_shown ? order_of(actual_[i - 1][key.column], actual_[i][key.column], key)
                         : std::partial_ordering::unordered;
      }
      if (order > 0) return {{i - 1, actual_[i - 1], actual_[i]}};
      is_order_checked_ = is_order_checked_ && order != std::partial_ordering::unordered;
    }
    return {};
  }

  /// For rows in which nothing wrong was found.
  Comparison verdict_on_the_rest() const {
    if (pairing_.gave_up()) return Inconclusive{"there are too many ways to pair the rows"};
    for (const Freedom& freedom : std::span(contract_.columns).first(actual_.empty() ? 0 : actual_[0].size())) {
      if (freedom.kind == unknown || (freedom.kind == picked && pools_ == nullptr)) return freedom.cause;
    }
    const bool is_cut = std::ranges::any_of(groups_, [](const TieGroup& group) { return group.spare() > 0; });
    if (open_key_ != expected_.keys.end() && (is_cut || !is_order_checked_))
      return contract_.columns[open_key_->column].cause;
    return Match{};
  }

  const Answer& expected_;
  std::span<const Row> actual_;
  const Contract& contract_;
  const Pools* pools_;
  /// The expected rows are in the right order only up to this key.
  std::vector<Answer::Key>::const_iterator open_key_;
  std::vector<TieGroup> groups_;
  Pairing pairing_;
  bool is_order_checked_ = true;
};

}  // namespace

AnswerDigest::AnswerDigest(const Answer& answer) : count_(answer.last - answer.first) {
  for (const TieGroup& ties : tie_groups(answer, answer.keys, nullptr)) {
    Group& group = groups_.emplace_back(Group{ties.kept()});
    for (std::size_t i = ties.begin; i < ties.end; ++i) {
      const std::uint64_t hash = hash_of(answer.rows[i]);
      group.hash_sum += hash;
      if (ties.spare() > 0) group.candidates.push_back(hash);
    }
    std::ranges::sort(group.candidates);
  }
}

bool AnswerDigest::accepts(std::span<const Row> actual) const {
  if (actual.size() != count_) return false;
  for (const Group& group : groups_) {
    auto hashes = actual.first(group.count) | std::views::transform([](const Row& row) { return hash_of(row); });
    actual = actual.subspan(group.count);
    if (group.candidates.empty()) {
      if (std::ranges::fold_left(hashes, std::uint64_t{0}, std::plus()) != group.hash_sum) return false;
      continue;
    }
    std::vector sorted(std::from_range, hashes);
    std::ranges::sort(sorted);
    if (!std::ranges::includes(group.candidates, sorted)) return false;
  }
  return true;
}

Comparison match(const Answer& expected, std::span<const Row> actual, const Contract& contract, const Pools* pools) {
  return Matcher(expected, actual, contract, pools).run();
}

}  // namespace reweave::props
