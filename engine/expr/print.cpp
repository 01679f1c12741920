#include <format>

#include "engine/expr/expr.h"
#include "engine/expr/traits.h"

namespace reweave::engine {
namespace {

class ExprPrinter {
 public:
  explicit ExprPrinter(const std::function<std::string(std::uint32_t)>& column_name) : column_name_(column_name) {}

  std::string print(const Expr& expr) const {
    if (expr.is_literal()) return to_sql(expr.value().datum());
    if (expr.is_parameter()) return std::format("@{}", expr.slot());
    if (expr.is_column()) {
      return column_name_ ? column_name_(expr.column_index()) : std::format("#{}", expr.column_index());
    }
    if (expr.collation() == Collation::binary) return call(expr);
    return std::format("{} COLLATE {}", call(expr), name_of(expr.collation()));
  }

 private:
  static bool is_pattern_match(const Expr& expr) {
    return expr.is_call(Function::like) || expr.is_call(Function::glob);
  }

  /// In parentheses, unless it plainly binds tighter than `parent`.
  std::string operand(const Expr& expr, Function parent) const {
    if (expr.is_call(Function::to_mixed)) return operand(expr.arguments()[0], parent);
    if (!expr.is_call()) return print(expr);
    const Notation notation = traits_of(expr.function()).notation;
    const bool is_operator = notation == Notation::infix || notation == Notation::prefix ||
                             notation == Notation::postfix || expr.is_call(Function::in_list) || is_pattern_match(expr);
    const auto is_connective = [](Function f) { return f == Function::logical_and || f == Function::logical_or; };
    const bool binds_tighter = is_connective(parent) && !is_connective(expr.function());
    return is_operator && !binds_tighter ? "(" + print(expr) + ")" : print(expr);
  }

  std::string list(std::span<const Expr> exprs) const {
    std::string text;
    for (const Expr& expr : exprs) text += (text.empty() ? "" : ", ") + print(expr);
    return text;
  }

  std::string case_expression(std::span<const Expr> branches) const {
    std::string text = "CASE";
    for (; branches.size() > 1; branches = branches.subspan(2)) {
      text += std::format(" WHEN {} THEN {}", print(branches[0]), print(branches[1]));
    }
    return text + (branches[0].is_null() ? "" : " ELSE " + print(branches[0])) + " END";
  }

  std::string call(const Expr& expr) const {
    const Function function = expr.function();
    const FunctionTraits& traits = traits_of(function);
    const std::span<const Expr> arguments = expr.arguments();
    const auto at = [&](std::size_t i) { return operand(arguments[i], function); };
    if (function == Function::to_mixed) return print(arguments[0]);
    if (function == Function::case_when) return case_expression(arguments);
    if (function == Function::in_list) return std::format("{} IN ({})", at(0), list(arguments.subspan(1)));
    if (is_pattern_match(expr)) {
      return std::format("{} {} {}{}", at(1), traits.symbol, at(0), arguments.size() == 3 ? " ESCAPE " + at(2) : "");
    }
    if (traits.notation == Notation::prefix) return std::format("{}{}", traits.symbol, at(0));
    if (traits.notation == Notation::postfix) return std::format("{} {}", at(0), traits.symbol);
    if (traits.notation == Notation::cast) return std::format("CAST({} AS {})", print(arguments[0]), traits.symbol);
    if (traits.notation != Notation::infix) return std::format("{}({})", traits.name, list(arguments));
    std::string text = at(0);
    for (std::size_t i = 1; i < arguments.size(); ++i) text += std::format(" {} {}", traits.symbol, at(i));
    return text;
  }

  const std::function<std::string(std::uint32_t)>& column_name_;
};

}  // namespace

std::string to_string(const Expr& expr, const std::function<std::string(std::uint32_t)>& column_name) {
  return ExprPrinter(column_name).print(expr);
}

}  // namespace reweave::engine
