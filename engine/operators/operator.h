#pragma once

#include <memory>
#include <optional>

#include "engine/data/batch.h"
#include "engine/data/order.h"

namespace reweave::engine {

/// One worker's instance of a plan node. It is an ordinary serial iterator, and knows nothing of threads.
///
/// The count of reserved threads relies on when inputs are opened:
/// - `open` opens the first input. A merge join's opens the left and then the right.
/// - A hash join's `open` drains and closes the build side, reports that to the context, and then opens or closes the
/// probe side.
/// - A concatenation closes each input before it opens the next.
class Operator {
 public:
  virtual ~Operator() = default;

  /// Starts from the first row. On the inner side of a loop join it is called again after each `close`.
  virtual void open() = 0;

  /// From 1 to `batch_rows` rows, or nothing at the end, after which it is not called again.
  virtual std::optional<Batch> next() = 0;

  /// Says that, until the next `open`, rows which `key` sorts after `last` are of no use. They may still be output.
  virtual void skip_rows_after(const SortKey& /*key*/, const Datum& /*last*/) {}

  /// Closes every input and gives back memory and files. An operator closes an input as soon as it wants no more from
  /// it, so that the producers below can stop. It may be called twice, without `open`, or after an exception, and never
  /// throws.
  virtual void close() = 0;
};

using OperatorPtr = std::unique_ptr<Operator>;

}  // namespace reweave::engine
