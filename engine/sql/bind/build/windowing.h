#pragma once

#include <cstddef>
#include <vector>

#include "engine/sql/bind/build/steps.h"

namespace reweave::engine::binder {

/// A window as SQLite compares one with another.
struct WindowForm {
  std::vector<Key> partition;
  std::vector<SortKey> order;
  /// With the constant and repeated ones, which the lists above leave out.
  std::pair<std::size_t, std::size_t> written_keys;
  Frame frame;
  bool counts_groups = false;
  /// It is then unlike any other, even one written alike.
  bool has_subquery = false;

  friend bool operator==(const WindowForm&, const WindowForm&) = default;
};

/// The window calls of one SELECT, gathered by their partition and order.
class Windowing {
 public:
  explicit Windowing(Context& context) : context_(context) {}

  /// What the keys and arguments need computed first.
  Steps& inputs() { return inputs_; }

  ColumnId column_for(const Expr& value) { return inputs_.define(value, context_); }

  /// The result of `call` over `window`, which has no calls yet. Equal calls share one.
  Expr add_call(logical::Window window, const WindowCall& call, Type type, std::size_t offset);

  /// Whether SQLite computes a call over this window in the same pass as the SELECT's first call.
  bool shares_first_pass(WindowForm form);

  void apply_to(logical::Node& node);

 private:
  logical::Window& node_for(logical::Window window, std::size_t offset);

  Context& context_;
  Steps inputs_;
  Steps windows_;
  std::optional<WindowForm> first_form_;
};

}  // namespace reweave::engine::binder
