#pragma once

#include <cstdint>
#include <memory>

#include "engine/plan/plan.h"

namespace reweave::engine {

/// One call of a window. It sees each batch of the input twice, in order: as it is read, and then to be output.
class WindowFunction {
 public:
  virtual ~WindowFunction() = default;

  virtual void read(const Batch& batch) = 0;

  /// How many rows, from the start of the input, have a value that no unread row can change.
  virtual std::uint64_t settled_rows() const = 0;

  /// The values for a batch whose rows are settled, or for any once the input has ended.
  virtual Vector output(const Batch& batch) = 0;

  virtual std::uint64_t bytes() const = 0;
};

/// `call` is one of `window`, which outlives the result.
std::unique_ptr<WindowFunction> make_window_function(const Window& window, const WindowCall& call);

}  // namespace reweave::engine
