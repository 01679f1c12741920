#pragma once

#include <cstddef>
#include <vector>

#include "engine/sql/bind/build/steps.h"

namespace reweave::engine::binder {

/// The window calls of one SELECT, gathered by their partition and order.
class Windowing {
 public:
  explicit Windowing(Context& context) : context_(context) {}

  /// What the keys and arguments need computed first.
  Steps& inputs() { return inputs_; }

  ColumnId column_for(const Expr& value) { return inputs_.define(value, context_); }

  /// The result of `call` over `window`, which has no calls yet. Equal calls share one.
  Expr add_call(logical::Window window, const WindowCall& call, Type type, std::size_t offset);

  void apply_to(logical::Node& node);

 private:
  logical::Window& node_for(logical::Window window, std::size_t offset);

  Context& context_;
  Steps inputs_;
  Steps windows_;
};

}  // namespace reweave::engine::binder
