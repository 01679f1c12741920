#include <algorithm>

#include "engine/data/collation.h"
#include "engine/sql/bind/scalar/call.h"
#include "engine/sql/bind/scalar/expression.h"

namespace reweave::engine::binder {
namespace {

struct AggregateSignature {
  std::string_view name;
  std::size_t arguments;
  AggregateFunction function;
};

constexpr AggregateSignature aggregate_signatures[] = {
    {"count", 0, AggregateFunction::count_rows},
    {"count", 1, AggregateFunction::count},
    {"sum", 1, AggregateFunction::sum},
    {"total", 1, AggregateFunction::total},
    {"avg", 1, AggregateFunction::avg},
    {"min", 1, AggregateFunction::min},
    {"max", 1, AggregateFunction::max},
    {"group_concat", 1, AggregateFunction::group_concat},
    {"group_concat", 2, AggregateFunction::group_concat},
};

bool converts_values(AggregateFunction function) {
  using enum AggregateFunction;
  return function == sum || function == total || function == avg || function == group_concat;
}

/// A SELECT in sight, as it was before a call's arguments were bound.
struct BlockBefore {
  Block* block;
  std::size_t column_uses;
  std::size_t call_uses;
  std::size_t steps;
};

std::vector<BlockBefore> blocks_in_sight(Block& innermost) {
  std::vector<BlockBefore> blocks;
  for (Block* block = &innermost; block != nullptr; block = block->around.outer) {
    blocks.push_back({block, block->column_uses, block->grouping.call_uses(), block->clause.steps->size()});
  }
  return blocks;
}

/// A call aggregates the innermost SELECT whose columns it reads, or its own if it reads none.
const BlockBefore& owner_among(const std::vector<BlockBefore>& blocks) {
  const auto owner = std::find_if(blocks.begin(), blocks.end(), [](const BlockBefore& before) {
    return before.block->column_uses != before.column_uses;
  });
  return owner == blocks.end() ? blocks.front() : *owner;
}

}  // namespace

bool is_aggregate_name(std::string_view name) {
  return std::any_of(std::begin(aggregate_signatures), std::end(aggregate_signatures),
                     [&](const AggregateSignature& signature) { return same_name(signature.name, name); });
}

std::optional<AggregateFunction> find_aggregate(const syntax::Expression& expression) {
  for (const auto& [name, arguments, function] : aggregate_signatures) {
    if (same_name(name, expression.as<syntax::Call>()->name) && arguments == arguments_of(expression).size()) {
      return function;
    }
  }
  return std::nullopt;
}

BoundAggregate bind_aggregate_inputs(AggregateFunction function, const syntax::Expression& expression, Block& block) {
  const syntax::Call& written = *expression.as<syntax::Call>();
  const std::vector<Operand> arguments = bind_scalars(arguments_of(expression), block);
  if (written.distinct && arguments.size() != 1) {
    reject(expression.offset, "an aggregate with DISTINCT takes exactly one argument");
  }
  const bool is_extreme = function == AggregateFunction::min || function == AggregateFunction::max;
  PendingAggregate call{.function = function, .arguments = values_of(arguments)};
  call.distinct = written.distinct && !is_extreme;
  const Encoding encoding = block.context().encoding();
  if (call.distinct) call.collation = first_collation(arguments);
  if (is_extreme) call.collation = ordering_of(first_collation(arguments), encoding);
  if (converts_values(function)) call.encoding = encoding;
  if (written.has_filter) call.filter = bind_condition(expression.operands.back(), block);
  if (function == AggregateFunction::group_concat) {
    if (call.arguments.size() == 1) call.arguments.push_back(Expr::literal(Value::of_text(",")));
    call.arguments.back() = convert(cast(call.arguments.back(), Affinity::text, encoding), Type::text);
  }
  return {std::move(call), computed({}, arguments).traits};
}

Operand bind_aggregate_call(AggregateFunction function, const syntax::Expression& expression, Block& block) {
  const std::string& name = expression.as<syntax::Call>()->name;
  const std::vector<BlockBefore> blocks = blocks_in_sight(block);
  Steps subqueries;
  const BoundAggregate bound = [&] {
    const InClause clause(block, {"an aggregate's argument", &subqueries, false, false, block.clause.sees_aliases});
    return bind_aggregate_inputs(function, expression, block);
  }();

  const BlockBefore& before = owner_among(blocks);
  Block& owner = *before.block;
  if (!owner.clause.allows_aggregates) {
    reject(expression.offset, "the aggregate {}() cannot be used in {}", name, owner.clause.name);
  }
  if (owner.grouping.call_uses() != before.call_uses) {
    reject(expression.offset, "the argument of {}() cannot hold another aggregate", name);
  }
  if (owner.clause.steps->size() != before.steps) {
    refuse(expression.offset, "an aggregate of an enclosing query over the alias of a subquery");
  }
  owner.grouping.inputs().append(std::move(subqueries), expression.offset);
  Traits traits = bound.traits;
  if (owner.clause.allows_windows && owner.calls_window) traits.pass_beneath_window();
  return {owner.grouping.add_call(bound.call, owner.scope), traits};
}

}  // namespace reweave::engine::binder
