#include "engine/sql/bind/build/relation.h"

#include <algorithm>
#include <ranges>

#include "engine/plan/logical/tree.h"
#include "engine/sql/bind/build/steps.h"

namespace reweave::engine::binder {

std::vector<ColumnId> materialize(logical::Node& node, std::span<const Expr> values, Context& context) {
  const auto outputs = logical::outputs_of(node);
  Steps projection;
  std::vector<ColumnId> ids;
  for (const Expr& value : values) {
    const bool is_ready = value.is_column() && outputs.contains(value.column_index());
    ids.push_back(is_ready ? value.column_index() : projection.define(value, context));
  }
  projection.apply_to(node);
  return ids;
}

std::vector<ColumnId> materialize(Relation& relation, Context& context) {
  std::vector<Expr> values;
  values.reserve(relation.columns.size());
  for (const Output& column : relation.columns) values.push_back(column.operand.value);
  std::vector<ColumnId> ids = materialize(relation.node, values, context);
  for (auto [column, id] : std::views::zip(relation.columns, ids)) column.operand.value = context.read(id);
  return ids;
}

void read_as_table(Relation& relation, Context& context) {
  for (Output& column : relation.columns) {
    auto& [value, traits] = column.operand;
    // A compound's later arm may put an integer under REAL affinity.
    if (traits.affinity == Affinity::real && !traits.conforms) value = integer_as_real(value);
    column.last_traits = traits = {traits.affinity, traits.conforms, traits.collation_or_binary()};
  }
  materialize(relation, context);
}

Relation union_all(std::vector<Relation> arms, Context& context) {
  if (arms.size() == 1) return std::move(arms.front());
  Relation result{.columns = arms.front().columns};
  logical::UnionAll all;
  for (std::size_t i = 0; i < result.columns.size(); ++i) {
    std::vector<Expr> values;
    values.reserve(arms.size());
    for (const Relation& arm : arms) values.push_back(arm.columns[i].operand.value);
    const Type type = common_type(values);
    Output& output = result.columns[i];
    all.columns.push_back(context.new_column(type, output.name));
    output.operand.value = context.read(all.columns.back());
    output.last_traits = arms.back().columns[i].last_traits;
    output.operand.traits.conforms = output.last_traits.conforms = false;
    for (Relation& arm : arms) arm.columns[i].operand.value = convert(arm.columns[i].operand.value, type);
  }
  for (Relation& arm : arms) {
    all.sources.push_back(materialize(arm, context));
    result.node.inputs.push_back(std::move(arm.node));
  }
  result.node.operation = std::move(all);
  return result;
}

void add_key(std::vector<Key>& keys, Key key) {
  const auto known = std::find_if(keys.begin(), keys.end(), [&](const Key& each) { return each.column == key.column; });
  if (known == keys.end()) {
    keys.push_back(key);
  } else if (known->collation != key.collation) {
    // Texts that are equal by two different collations are the same bytes.
    known->collation = Collation::binary;
  }
}

void remove_duplicates(Relation& relation, std::span<const Collation> collations, std::span<Expr> passengers,
                       Context& context) {
  std::vector<Expr> values;
  values.reserve(relation.columns.size() + passengers.size());
  for (const Output& column : relation.columns) values.push_back(column.operand.value);
  values.append_range(passengers);
  const std::vector<ColumnId> ids = materialize(relation.node, values, context);
  const std::span<const ColumnId> key_ids = std::span(ids).first(relation.columns.size());

  logical::Aggregate distinct;
  for (std::size_t i = 0; i < key_ids.size(); ++i) {
    add_key(distinct.keys, {key_ids[i], collations[i]});
    relation.columns[i].operand.value = context.read(key_ids[i]);
  }
  for (std::size_t i = 0; i < passengers.size(); ++i) {
    ColumnId id = ids[key_ids.size() + i];
    if (std::find(key_ids.begin(), key_ids.end(), id) == key_ids.end()) {
      const Type type = context.type_of(id);
      distinct.calls.push_back({context.new_column(type), {AggregateFunction::any_value, {id}, {type}}});
      id = distinct.calls.back().id;
    }
    passengers[i] = context.read(id);
  }
  logical::put_above(relation.node, std::move(distinct));
}

}  // namespace reweave::engine::binder
