#include "engine/sql/bind/build/windowing.h"

namespace reweave::engine::binder {

Expr Windowing::add_call(logical::Window window, const WindowCall& call, Type type, std::size_t offset) {
  auto& calls = node_for(std::move(window), offset).calls;
  for (const auto& known : calls) {
    if (known.call == call) return context_.read(known.id);
  }
  calls.push_back({context_.new_column(type), call});
  return context_.read(calls.back().id);
}

bool Windowing::shares_first_pass(WindowForm form) {
  if (first_form_) return form == first_form_ && !form.has_subquery;
  first_form_ = std::move(form);
  return true;
}

logical::Window& Windowing::node_for(logical::Window window, std::size_t offset) {
  for (Steps::Step& step : windows_.steps()) {
    auto& known = std::get<logical::Window>(step.node.operation);
    if (known.partition == window.partition && known.order == window.order) return known;
  }
  windows_.add({.node = {std::move(window)}}, offset);
  return std::get<logical::Window>(std::prev(windows_.steps().end())->node.operation);
}

void Windowing::apply_to(logical::Node& node) {
  inputs_.apply_to(node);
  windows_.apply_to(node);
}

}  // namespace reweave::engine::binder
