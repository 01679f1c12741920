#pragma once

#include <cstdint>

namespace reweave::engine {

/// The first row from `first` at which `holds` is false, or else `end`. It is false for every row after that one too.
/// The cost is the logarithm of the distance gone, so a short step is as cheap as in a plain loop.
template <typename Predicate>
std::uint32_t gallop(std::uint32_t first, std::uint32_t end, Predicate holds) {
  for (std::uint32_t step = 1; step <= end - first; step *= 2) {
    if (!holds(first + step - 1)) {
      end = first + step - 1;
      break;
    }
    first += step;
  }
  while (first < end) {
    const std::uint32_t middle = first + (end - first) / 2;
    if (holds(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

}  // namespace reweave::engine
