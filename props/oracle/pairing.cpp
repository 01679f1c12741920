#include "props/oracle/pairing.h"

#include <algorithm>
#include <list>
#include <ranges>
#include <unordered_map>

namespace reweave::props {
namespace {

using enum Freedom::Kind;

/// The same for any order of the pieces. Each piece follows a separator, so cutting at the separator's first byte cuts
/// every order into the same parts.
std::string unshuffled(const std::string& text, const std::string& separator) {
  const std::string whole = separator + text;
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(whole, std::string_view(separator).substr(0, 1))) parts.emplace_back(part);
  std::ranges::sort(parts);
  return std::ranges::to<std::string>(std::views::join_with(parts, std::string_view(separator).substr(0, 1)));
}

/// The one value that stands for all that may take the place of `value`, rounding aside.
Value plain(const Value& value, const Freedom& freedom) {
  if (freedom.kind == respelled && (freedom.spellings.empty() || freedom.spellings.contains(value)))
    return any_spelling(value);
  const auto* text = std::get_if<std::string>(&value);
  return freedom.kind == shuffled && text != nullptr ? unshuffled(*text, freedom.separator) : value;
}

}  // namespace

/// A maximum matching, by augmenting paths, of the rows that agree in their fixed values.
class Pairing::Search {
 public:
  Search(Pairing& pairing, std::span<const Row> expected, std::span<const Row> actual)
      : pairing_(pairing),
        expected_(expected),
        actual_(actual),
        owners_(expected.size()),
        visits_(expected.size()),
        partners(actual.size()) {
    for (const std::size_t row : in_order(expected))
      buckets_[pairing.hash_of_fixed_values(expected[row])].free.push_back(row);
    for (const std::size_t row : in_order(actual)) {
      ++visit_;
      place(row, buckets_[pairing.hash_of_fixed_values(actual[row])], 0);
    }
  }

 private:
  struct Bucket {
    std::list<std::size_t> free;
    std::vector<std::size_t> taken;
  };

  /// With both sides in order, a row's partner is most often the first that is free.
  static std::vector<std::size_t> in_order(std::span<const Row> rows) {
    std::vector positions(std::from_range, std::views::iota(0UZ, rows.size()));
    std::ranges::sort(positions, [&](std::size_t a, std::size_t b) { return rows[a] < rows[b]; });
    return positions;
  }

  bool place(std::size_t row, Bucket& bucket, int depth) {
    constexpr int deepest = 2000;
    if (bucket.free.empty()) return false;
    if (depth > deepest) pairing_.tries_left_ = -1;
    const auto fits = [&](std::size_t other) { return pairing_.fits(expected_[other], actual_[row]); };
    if (const auto free = std::ranges::find_if(bucket.free, fits); free != bucket.free.end()) {
      bucket.taken.push_back(*free);
      bucket.free.erase(free);
      return take(row, bucket.taken.back());
    }
    for (std::size_t i = 0; i < bucket.taken.size(); ++i) {
      const std::size_t other = bucket.taken[i];
      if (visits_[other] == visit_ || !fits(other)) continue;
      visits_[other] = visit_;
      if (place(owners_[other], bucket, depth + 1)) return take(row, other);
    }
    return false;
  }

  bool take(std::size_t row, std::size_t partner) {
    owners_[partner] = row;
    partners[row] = partner;
    return true;
  }

  Pairing& pairing_;
  std::span<const Row> expected_;
  std::span<const Row> actual_;
  std::unordered_map<std::uint64_t, Bucket> buckets_;
  std::vector<std::size_t> owners_;
  std::vector<std::size_t> visits_;
  std::size_t visit_ = 0;

 public:
  std::vector<std::optional<std::size_t>> partners;
};

std::vector<std::optional<std::size_t>> Pairing::pair(std::span<const Row> expected, std::span<const Row> actual) {
  constexpr std::int64_t tries_for_a_row = 10;
  if (!gave_up()) tries_left_ += tries_for_a_row * std::ssize(actual);
  return Search(*this, expected, actual).partners;
}

std::uint64_t Pairing::hash_of_fixed_values(const Row& row) const {
  std::uint64_t hash = row.size();
  for (const auto& [value, freedom] : std::views::zip(row, columns_)) {
    if (freedom.kind < picked && !freedom.rounding) hash = (hash * 31) + hash_of(plain(value, freedom));
  }
  return hash;
}

bool Pairing::fits(const Row& expected, const Row& actual) {
  if (--tries_left_ < 0) return true;
  Row wanted;
  Row given;
  for (const auto& [left, right, freedom] : std::views::zip(expected, actual, columns_)) {
    if (freedom.kind == picked && pools_ != nullptr) {
      wanted.push_back(left);
      given.push_back(right);
    } else if (freedom.kind < picked && !freedom.rounding.value_or(Tolerance{}).allows(left, right) &&
               plain(left, freedom) != plain(right, freedom)) {
      return false;
    }
  }
  return wanted.empty() || pools_->admit(wanted, given);
}

}  // namespace reweave::props
