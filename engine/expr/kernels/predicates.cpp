#include <algorithm>
#include <functional>

#include "engine/data/simd.h"
#include "engine/expr/kernels/kernels.h"
#include "engine/expr/kernels/mask.h"
#include "engine/expr/scalar/pattern.h"
#include "engine/expr/scalar/value_set.h"

namespace reweave::engine {
namespace {

/// Marks the rows where `Relation` holds or, if `negated`, where it does not. At most one operand is constant.
template <typename Element, typename Relation>
void mark_related(const Operand& left, const Operand& right, bool negated, std::uint32_t rows, std::uint8_t* mask) {
  const auto run = [=](auto a, auto b) {
    vectorised([=, flip = static_cast<std::uint8_t>(negated)] {
      for (std::size_t row = 0; row < rows; ++row)
        mask[row] = static_cast<std::uint8_t>(Relation()(a[row], b[row])) ^ flip;
    });
  };
  if (right.is_constant()) {
    run(left.vector().values<Element>(), Repeated<Element>{element_of<Element>(right.constant())});
  } else {
    left.with_elements<Element>([&](auto a) { run(a, right.vector().values<Element>()); });
  }
}

template <typename Element>
void mark_compared(Function function, const Operand& a, const Operand& b, std::uint32_t rows, std::uint8_t* mask) {
  using enum Function;
  if (function == equal || function == not_equal) {
    mark_related<Element, std::equal_to<>>(a, b, function == not_equal, rows, mask);
  } else if (function == less || function == greater_equal) {
    mark_related<Element, std::less<>>(a, b, function == greater_equal, rows, mask);
  } else {
    mark_related<Element, std::less<>>(b, a, function == less_equal, rows, mask);
  }
}

bool try_comparison(const ExprNode& call, const Operand& a, const Operand& b, std::uint32_t rows, std::uint8_t* mask) {
  if (a.type() != b.type() || a.type() == Type::mixed || call.collation != Collation::binary) return false;
  if ((a.is_constant() && b.is_constant()) || a.is_null_constant() || b.is_null_constant()) return false;
  with_element(a.type(), [&]<typename Element>(std::type_identity<Element>) {
    if constexpr (!std::is_same_v<Element, Datum>) mark_compared<Element>(call.function, a, b, rows, mask);
  });
  return true;
}

template <typename Element, typename Test>
void mark_each(const Vector& column, std::uint8_t* mask, Test test) {
  std::transform(column.values<Element>(), column.values<Element>() + column.size(), mask, test);
}

/// What it marks for a NULL does not matter.
bool try_strict_predicate(const ExprNode& call, Operands operands, std::uint32_t rows, std::uint8_t* mask) {
  if (call.function >= Function::equal && call.function <= Function::greater_equal) {
    return try_comparison(call, operands[0], operands[1], rows, mask);
  }
  if (call.pattern && operands[1].type() == Type::text && !operands[1].is_constant()) {
    mark_each<Text>(operands[1].vector(), mask, [&](const Text& text) { return call.pattern->matches(text.view()); });
    return true;
  }
  if (operands.size() != 1 || operands[0].is_constant()) return false;
  const Vector& column = operands[0].vector();
  if (call.candidates && !call.candidates->has_null()) {
    with_element(column.type(), [&]<typename Element>(std::type_identity<Element>) {
      mark_each<Element>(column, mask, [&](const Element& element) { return call.candidates->contains(element); });
    });
    return true;
  }
  if (call.function != Function::logical_not && call.function != Function::truth) return false;
  if (call.encoding != Encoding::utf8) return false;
  test_truth(column, mask);
  if (call.function == Function::logical_not) std::transform(mask, mask + rows, mask, std::logical_not<>());
  return true;
}

}  // namespace

bool try_predicate(const ExprNode& call, Operands operands, std::uint32_t rows, std::uint8_t* mask) {
  if (call.function == Function::is_null || call.function == Function::is_not_null) {
    std::fill_n(mask, rows, operands[0].is_null_constant() ? 0 : 1);
    unmark(mask, operands[0].nulls(), rows);
    if (call.function == Function::is_null) std::transform(mask, mask + rows, mask, std::logical_not<>());
    return true;
  }
  if (!try_strict_predicate(call, operands, rows, mask)) return false;
  for (const Operand& operand : operands) unmark(mask, operand.nulls(), rows);
  return true;
}

}  // namespace reweave::engine
