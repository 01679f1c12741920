#include "engine/storage/columns/column.h"

namespace reweave::engine {

Bounds Column::bounds(std::uint32_t first, std::uint32_t count) const {
  Bounds bounds;
  for (std::uint32_t row = first; row < first + count; ++row) {
    const Datum datum = at(row);
    if (datum.is_null()) {
      bounds.has_null = true;
    } else if (bounds.min.is_null()) {
      bounds.min = bounds.max = datum;
    } else if (compare(datum, bounds.max) > 0) {
      bounds.max = datum;
    } else if (compare(datum, bounds.min) < 0) {
      bounds.min = datum;
    }
  }
  return bounds;
}

}  // namespace reweave::engine
