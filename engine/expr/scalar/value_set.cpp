#include "engine/expr/scalar/value_set.h"

#include "engine/expr/conversion.h"

namespace reweave::engine {

ValueSet::ValueSet(std::vector<Value> values, Collation collation)
    : collation_(collation),
      has_null_(std::erase_if(values, [](const Value& value) { return value.is_null(); }) != 0),
      values_(std::move(values)) {
  std::sort(values_.begin(), values_.end(),
            [&](const Value& a, const Value& b) { return compare(a.datum(), b.datum(), collation) < 0; });
  for (const Value& value : values_) {
    const Datum datum = value.datum();
    if (datum.kind() == Datum::Kind::text) texts_.emplace_back(datum.bytes());
    if (datum.is_number() && compare(datum, Datum::of_integer(to_integer(datum))) == 0) {
      integers_.push_back(to_integer(datum));
    }
  }
}

bool ValueSet::contains(const Datum& datum) const {
  const auto order = [&](const Value& value) { return compare(value.datum(), datum, collation_); };
  const auto found =
      std::partition_point(values_.begin(), values_.end(), [&](const Value& value) { return order(value) < 0; });
  return found != values_.end() && order(*found) == 0;
}

}  // namespace reweave::engine
