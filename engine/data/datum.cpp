#include "engine/data/datum.h"

#include <algorithm>

#include "engine/data/collation.h"
#include "engine/data/utf16.h"

namespace reweave::engine {
namespace {

template <typename Number>
int three_way(Number a, Number b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

int compare_numbers(const Datum& a, const Datum& b) {
  const bool b_is_integer = b.kind() == Datum::Kind::integer;
  if (a.kind() == Datum::Kind::integer) {
    return b_is_integer ? three_way(a.integer(), b.integer()) : compare(a.integer(), b.real());
  }
  return b_is_integer ? -compare(b.integer(), a.real()) : three_way(a.real(), b.real());
}

int compare_folded(std::string_view a, std::string_view b) {
  // SQLite's NOCASE stops at a NUL that both sides share, and then goes by length.
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (const int order = fold_case(a[i]) - fold_case(b[i]); order != 0) return order;
    if (a[i] == '\0') break;
  }
  return three_way(a.size(), b.size());
}

}  // namespace

int compare(std::int64_t a, double b) {
  if (b >= 0x1p63) return -1;
  if (b < -0x1p63) return 1;
  const auto whole = static_cast<std::int64_t>(b);
  return a != whole ? three_way(a, whole) : three_way(static_cast<double>(whole), b);
}

int compare(std::string_view a, std::string_view b, Collation collation) {
  if (collation == Collation::binary) return a.compare(b);
  if (collation == Collation::nocase) return compare_folded(a, b);
  if (collation == Collation::rtrim) return without_trailing_spaces(a).compare(without_trailing_spaces(b));
  return compare_as_utf16(a, b, encoding_of(collation));
}

int compare(const Datum& a, const Datum& b, Collation collation) {
  if (a.is_number() && b.is_number()) return compare_numbers(a, b);
  if (a.kind() != b.kind()) return three_way(a.kind(), b.kind());
  if (a.is_null()) return 0;
  return compare(a.bytes(), b.bytes(), a.kind() == Datum::Kind::text ? collation : Collation::binary);
}

}  // namespace reweave::engine
