#pragma once

#include <optional>
#include <span>

#include "engine/sql/bind/block.h"

// Each function takes an expression that is a `syntax::Call`.

namespace reweave::engine::binder {

/// A scalar, aggregate or window function.
Operand bind_call(const syntax::Expression& expression, Block& block);

// call.cpp

/// Without the FILTER condition.
std::span<const syntax::Expression> arguments_of(const syntax::Expression& expression);

/// Says why there is no function of this name that takes these arguments.
[[noreturn]] void refuse_call(const syntax::Expression& expression);

// aggregate_call.cpp

struct BoundAggregate {
  PendingAggregate call;
  /// Of its result.
  Traits traits;
};

bool is_aggregate_name(std::string_view name);
std::optional<AggregateFunction> find_aggregate(const syntax::Expression& expression);

/// Binds the arguments and the FILTER in the block's current clause.
BoundAggregate bind_aggregate_inputs(AggregateFunction function, const syntax::Expression& expression, Block& block);

Operand bind_aggregate_call(AggregateFunction function, const syntax::Expression& expression, Block& block);

// window_call.cpp

bool is_window_name(std::string_view name);
Operand bind_window_call(const syntax::Expression& expression, Block& block);

}  // namespace reweave::engine::binder
