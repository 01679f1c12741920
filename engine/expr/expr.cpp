#include "engine/expr/expr.h"

#include <algorithm>
#include <format>

#include "engine/data/error.h"
#include "engine/data/hash.h"
#include "engine/expr/node.h"
#include "engine/expr/scalar/sqlite_call.h"
#include "engine/expr/traits.h"

namespace reweave::engine {
namespace {

constexpr std::uint32_t deepest_tree = 2000;
constexpr std::uint64_t largest_tree = 2'000'000;

/// Whether the pattern and any escape of LIKE or GLOB are literals that SQLite accepts.
bool has_sound_pattern(const ExprNode& call) {
  std::vector<Datum> trial(call.arguments.size(), Datum::of_text(""));
  for (std::size_t i = 0; i < trial.size(); i += 2) {
    if (!call.arguments[i].is_literal() || call.arguments[i].type() != Type::text) return false;
    trial[i] = call.arguments[i].value().datum();
  }
  try {
    SqliteCall(call.function, trial.size(), call.encoding).apply(trial);
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::query) throw;
    return false;
  }
}

bool can_raise(const ExprNode& call) {
  switch (call.function) {
    case Function::add:
    case Function::subtract:
    case Function::multiply:
    case Function::abs:
      return call.type != Type::real;
    case Function::divide: {
      const Expr& divisor = call.arguments[1];
      const bool is_safe = divisor.is_literal() && divisor.type() == Type::integer && divisor != Expr::integer(-1);
      return call.type != Type::real && !is_safe;
    }
    case Function::like:
    case Function::glob:
      return call.pattern == nullptr && !has_sound_pattern(call);
    case Function::cast_text:
    case Function::concat:
      // A BLOB need not be well-formed UTF-16.
      return call.encoding != Encoding::utf8 && std::ranges::contains(call.arguments, Type::mixed, &Expr::type);
    default:
      return traits_of(call.function).fallible;
  }
}

void summarise(ExprNode& node) {
  node.reads_columns = node.kind == Expr::Kind::column;
  node.reads_parameters = node.kind == Expr::Kind::parameter;
  node.may_fail = node.kind == Expr::Kind::call && can_raise(node);
  node.hash = node.kind == Expr::Kind::literal ? hash_datum(node.value.datum()) : node.index;
  const auto mix_in = [&](std::uint64_t part) {
    node.hash = hash_integer(static_cast<std::int64_t>(node.hash)) + part;
  };
  mix_in(static_cast<std::uint64_t>(node.kind) << 8 | static_cast<std::uint64_t>(node.function));
  for (const Expr& argument : node.arguments) {
    const ExprNode& child = argument.node();
    node.reads_columns |= child.reads_columns;
    node.reads_parameters |= child.reads_parameters;
    node.may_fail |= child.may_fail;
    node.depth = std::max(node.depth, child.depth + 1);
    node.size += child.size;
    mix_in(child.hash);
  }
  if (node.depth > deepest_tree || node.size > largest_tree) {
    throw Error(ErrorKind::unsupported,
                std::format("an expression expands to more than {} levels or {} terms", deepest_tree, largest_tree));
  }
}

Function cast_to(Affinity affinity) {
  switch (affinity) {
    case Affinity::integer:
      return Function::cast_integer;
    case Affinity::real:
      return Function::cast_real;
    case Affinity::numeric:
      return Function::cast_numeric;
    case Affinity::text:
      return Function::cast_text;
    case Affinity::none:
    case Affinity::blob:
      break;
  }
  return Function::cast_blob;
}

/// Most default expressions are overwritten at once, so they share one node that nothing owns.
const ExprNode& null_node() {
  static const ExprNode node = [] {
    ExprNode null;
    summarise(null);
    return null;
  }();
  return node;
}

}  // namespace

Expr::Expr() : node_(std::shared_ptr<void>(), &null_node()) {}

Expr::Expr(ExprNode node) {
  summarise(node);
  node_ = std::make_shared<const ExprNode>(std::move(node));
}

Expr Expr::column(std::uint32_t index, Type type) {
  return Expr(ExprNode{.kind = Kind::column, .type = type, .index = index});
}

Expr Expr::parameter(ParameterSlot slot, Type type) {
  return Expr(ExprNode{.kind = Kind::parameter, .type = type, .index = slot});
}

Expr Expr::literal(Value value) { return Expr(ExprNode{.type = value.type(), .value = std::move(value)}); }

Expr Expr::null(Type type) { return Expr(ExprNode{.type = type}); }

Expr Expr::with_arguments(std::vector<Expr> arguments) const {
  return call(function(), std::move(arguments), collation(), encoding());
}

Expr::Kind Expr::kind() const { return node_->kind; }
Type Expr::type() const { return node_->type; }
std::uint32_t Expr::column_index() const { return node_->index; }
ParameterSlot Expr::slot() const { return node_->index; }
const Value& Expr::value() const { return node_->value; }
Function Expr::function() const { return node_->function; }
Collation Expr::collation() const { return node_->collation; }
Encoding Expr::encoding() const { return node_->encoding; }
std::span<const Expr> Expr::arguments() const { return node_->arguments; }
bool Expr::reads_columns() const { return node_->reads_columns; }
bool Expr::reads_parameters() const { return node_->reads_parameters; }
bool Expr::may_fail() const { return node_->may_fail; }
std::uint64_t Expr::hash() const { return node_->hash; }

bool operator==(const Expr& a, const Expr& b) {
  const ExprNode& x = a.node();
  const ExprNode& y = b.node();
  if (&x == &y) return true;
  return x.hash == y.hash && x.kind == y.kind && x.type == y.type && x.function == y.function &&
         x.collation == y.collation && x.encoding == y.encoding && x.index == y.index && x.value == y.value &&
         x.arguments == y.arguments;
}

Expr convert(const Expr& expr, Type type) {
  if (expr.type() == type) return expr;
  if (expr.is_null()) return Expr::null(type);
  ensure(type == Type::mixed, "an expression converts only to the mixed type");
  if (expr.is_literal()) return Expr(ExprNode{.type = type, .value = expr.value()});
  return Expr(ExprNode{.kind = Expr::Kind::call, .type = type, .function = Function::to_mixed, .arguments = {expr}});
}

Type common_type(std::span<const Expr> exprs) {
  std::optional<Type> common;
  for (const Expr& expr : exprs) {
    if (!expr.is_null()) common = !common || *common == expr.type() ? expr.type() : Type::mixed;
  }
  return common.value_or(Type::integer);
}

Expr as_condition(const Expr& expr, Encoding encoding) {
  return expr.type() == Type::integer ? expr : Expr::call(Function::truth, {expr}, Collation::binary, encoding);
}

Expr apply_affinity(const Expr& expr, Affinity affinity, Encoding encoding) {
  if (affinity == Affinity::none || affinity == Affinity::blob) return expr;
  const Function function = affinity == Affinity::text ? Function::text_affinity : Function::numeric_affinity;
  return Expr::call(function, {expr}, Collation::binary, encoding);
}

Expr cast(const Expr& expr, Affinity affinity, Encoding encoding) {
  return Expr::call(cast_to(affinity), {expr}, Collation::binary, encoding);
}

}  // namespace reweave::engine
