#include "engine/sql/bind/build/steps.h"

#include <algorithm>

namespace reweave::engine::binder {
namespace {

bool is_taller(const logical::Node& node, std::size_t height) {
  return height == 0 || std::any_of(node.inputs.begin(), node.inputs.end(),
                                    [&](const logical::Node& input) { return is_taller(input, height - 1); });
}

[[noreturn]] void refuse_height(std::size_t offset) {
  refuse_size(offset, max_plan_height, "operators above one another");
}

}  // namespace

void for_each_expr(logical::Node& node, const ExprVisitor& visit) {
  logical::for_each_read(node.operation, visit, [](ColumnId& /*column*/) {});
  for (logical::Node& input : node.inputs) for_each_expr(input, visit);
}

void check_height(const logical::Node& node, std::size_t offset) {
  if (is_taller(node, max_plan_height)) refuse_height(offset);
}

void Steps::add(Step step, std::size_t offset) {
  if (steps_.size() >= max_plan_height) refuse_height(offset);
  steps_.push_back(std::move(step));
}

void Steps::add_filter(Expr predicate, std::size_t offset) {
  add({.node = {logical::Filter{std::move(predicate)}}}, offset);
}

void Steps::append(Steps later, std::size_t offset) {
  for (Step& step : later.steps_) add(std::move(step), offset);
}

ColumnId Steps::define(const Expr& value, Context& context, std::string_view label) {
  if (const std::optional<ColumnId> known = find_definition(value)) return *known;
  if (!last_step_can_define(value)) steps_.push_back({.node = {logical::Project{}}});
  const ColumnId id = context.new_column(value.type(), label);
  std::get<logical::Project>(steps_.back().node.operation).definitions.push_back({id, value});
  steps_.back().adds.push_back(id);
  definitions_.emplace(value.hash(), logical::Definition{id, value});
  return id;
}

std::optional<ColumnId> Steps::find_definition(const Expr& value) const {
  const auto [first, last] = definitions_.equal_range(value.hash());
  const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.value == value; });
  return found == last ? std::nullopt : std::optional(found->second.id);
}

bool Steps::last_step_can_define(const Expr& value) const {
  if (steps_.empty() || !std::holds_alternative<logical::Project>(steps_.back().node.operation)) return false;
  const std::vector<ColumnId> reads = columns_read(value);
  const std::vector<ColumnId>& adds = steps_.back().adds;
  return std::find_first_of(reads.begin(), reads.end(), adds.begin(), adds.end()) == reads.end();
}

void Steps::for_each_expr(const ExprVisitor& visit) {
  for (Step& step : steps_) binder::for_each_expr(step.node, visit);
}

void Steps::apply_to(logical::Node& node) {
  for (Step& step : steps_) {
    step.node.inputs.insert(step.node.inputs.begin(), std::move(node));
    node = std::move(step.node);
  }
  steps_.clear();
}

}  // namespace reweave::engine::binder
