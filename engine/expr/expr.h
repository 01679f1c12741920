#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/data/value.h"
#include "engine/expr/function.h"

namespace reweave::engine {

/// Names a value that a loop join binds for its inner side.
using ParameterSlot = std::uint32_t;

struct ExprNode;

/// An immutable, well-typed scalar expression. Copies share the tree, and any thread may read it.
class Expr {
 public:
  enum class Kind : std::uint8_t { column, literal, parameter, call };

  /// The literal NULL.
  Expr();

  /// `index` is a position in a physical plan, and a query-wide id in a logical one.
  static Expr column(std::uint32_t index, Type type);
  static Expr parameter(ParameterSlot slot, Type type);
  static Expr literal(Value value);
  static Expr integer(std::int64_t value) { return literal(Value::of_integer(value)); }
  static Expr null(Type type);

  /// Takes arguments of any types, converts them as needed and infers the result's type. What comes back has the
  /// meaning of the call but maybe not its shape: constants are folded unless that raises an error, nested ANDs and ORs
  /// are flattened, and a comparison's literal goes on the right. Throws `bad_sql` for a wrong count of arguments, and
  /// `unsupported` for a tree too large to evaluate. `encoding` is the database's; it matters only to a call that
  /// orders text or reads its bytes.
  static Expr call(Function function, std::vector<Expr> arguments, Collation collation = Collation::binary,
                   Encoding encoding = Encoding::utf8);

  /// The same call on other arguments.
  Expr with_arguments(std::vector<Expr> arguments) const;

  Kind kind() const;
  Type type() const;

  bool is_column() const { return kind() == Kind::column; }
  bool is_literal() const { return kind() == Kind::literal; }
  bool is_parameter() const { return kind() == Kind::parameter; }
  bool is_call() const { return kind() == Kind::call; }
  bool is_call(Function called) const { return is_call() && function() == called; }
  bool is_null() const { return is_literal() && value().is_null(); }

  /// Each of these needs the matching kind.
  std::uint32_t column_index() const;
  ParameterSlot slot() const;
  const Value& value() const;
  Function function() const;
  Collation collation() const;
  Encoding encoding() const;

  /// Empty for a leaf.
  std::span<const Expr> arguments() const;

  bool reads_columns() const;
  bool reads_parameters() const;

  /// Whether some row could make it raise an error, as an integer sum can.
  bool may_fail() const;

  /// Equal expressions hash alike.
  std::uint64_t hash() const;

  /// By structure.
  friend bool operator==(const Expr& a, const Expr& b);

  /// For the evaluator.
  const ExprNode& node() const { return *node_; }
  explicit Expr(ExprNode node);

 private:
  std::shared_ptr<const ExprNode> node_;
};

/// The same values as `type`, which is the expression's own or `mixed`. A literal NULL takes any type.
Expr convert(const Expr& expr, Type type);

/// The narrowest type to which all of `exprs` convert.
Type common_type(std::span<const Expr> exprs);

/// An integer expression that is non-zero, zero or NULL as `expr` is true, false or NULL.
Expr as_condition(const Expr& expr, Encoding encoding = Encoding::utf8);

/// What SQLite does to an operand before it compares it. The three numeric affinities then mean the same.
/// It returns `expr` itself when that changes nothing.
Expr apply_affinity(const Expr& expr, Affinity affinity, Encoding encoding = Encoding::utf8);

/// CAST to a type name that has `affinity`.
Expr cast(const Expr& expr, Affinity affinity, Encoding encoding = Encoding::utf8);

/// Puts `replacement(leaf)` in place of each column and parameter. The result has the type of `expr`, provided that
/// each replacement converts to the type of its leaf.
Expr substitute(const Expr& expr, const std::function<Expr(const Expr& leaf)>& replacement);

Expr remap_columns(const Expr& expr, const std::function<std::uint32_t(std::uint32_t)>& new_index);

/// Calls `visit` on each column and parameter, from left to right.
void for_each_leaf(const Expr& expr, const std::function<void(const Expr& leaf)>& visit);

/// Ascending, without repeats.
std::vector<std::uint32_t> columns_read(const Expr& expr);

/// Conditions that are all true exactly when `predicate` is. A true literal has none.
std::vector<Expr> split_conjuncts(const Expr& predicate);

/// Their AND, which is the literal 1 if there are none.
Expr join_conjuncts(std::vector<Expr> conjuncts);

/// SQL-like text for people. Parameters print as `@slot`, and columns as `#index` unless `column_name` is given.
std::string to_string(const Expr& expr, const std::function<std::string(std::uint32_t)>& column_name = {});

}  // namespace reweave::engine
