#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/storage/schema_name.h"

// The syntax tree: a query as it was written, with no name resolved. Every `offset` is a byte of the SQL text.

namespace reweave::engine::syntax {

struct Select;
struct Window;

struct Name {
  std::string text;
  std::size_t offset = 0;
};

struct Literal {
  /// A `truth`, "0" or "1", is all that SQLite keeps of `x IN ()` or `x NOT IN ()`. It acts as FALSE or TRUE does.
  enum class Kind { null, integer, real, text, blob, truth };

  Kind kind = Kind::null;
  /// A number as written, or the bytes of a text or BLOB.
  std::string content;
};

struct ColumnName {
  /// A name that turns out to be no column is a string if it is double-quoted, and may be TRUE or FALSE if bare.
  enum class Quoting { bare, double_quotes, other };

  std::optional<SchemaName> schema;
  std::optional<std::string> table;
  std::string column;
  Quoting quoting = Quoting::other;
};

/// The negated forms, such as NOT LIKE and IS NOT, are `logical_not` of these. LIKE and GLOB are calls.
enum class Operator {
  unary_plus,
  negate,
  bit_not,
  logical_not,
  logical_and,  ///< Of two or more operands, as is `logical_or`.
  logical_or,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  is,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  concat,
  bit_and,
  bit_or,
  shift_left,
  shift_right,
  between,
  in_list,  ///< The value sought, then a list of one or more.
  row,      ///< `(a, b)`.
};

/// The operands are the arguments, then the FILTER condition if there is one.
struct Call {
  std::string name;
  bool distinct = false;
  bool has_filter = false;
  std::shared_ptr<const Window> over;
};

struct Cast {
  std::string type_name;
};

struct Collate {
  Name collation;
};

/// The operands are the base if there is one, each WHEN and its THEN, and the ELSE (NULL if none was written).
struct Case {
  bool has_base = false;
};

struct Subquery {
  /// `in` has one operand: the value sought.
  enum class Use { scalar, exists, in };

  Use use = Use::scalar;
  std::shared_ptr<const Select> select;
};

struct Expression {
  using Form = std::variant<Literal, ColumnName, Operator, Call, Cast, Collate, Case, Subquery>;

  Form form;
  std::vector<Expression> operands;
  std::size_t offset = 0;
  /// The longest chain of operands from here down.
  std::size_t height = 1;

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&form);
  }

  /// Whether this or an operand at any depth is a `Kind`. It does not look into subqueries.
  template <typename Kind>
  bool holds() const {
    return as<Kind>() != nullptr || std::ranges::any_of(operands, &Expression::holds<Kind>);
  }

  bool is(Operator wanted) const { return as<Operator>() != nullptr && *as<Operator>() == wanted; }
};

struct OrderTerm {
  Expression expression;
  bool descending = false;
  bool nulls_first = true;
};

struct FrameBound {
  /// In the order of the rows.
  enum class Kind { unbounded_preceding, preceding, current_row, following, unbounded_following };

  Kind kind = Kind::current_row;
  /// For `preceding` and `following`.
  std::optional<Expression> distance;
};

struct Frame {
  enum class Unit { rows, range, groups };

  Unit unit = Unit::range;
  FrameBound start{FrameBound::Kind::unbounded_preceding};
  FrameBound end;
  std::size_t offset = 0;
};

struct Window {
  /// A window of the WINDOW clause that this one builds on.
  std::optional<Name> base;
  /// `OVER base`, which takes the base's frame too.
  bool is_reference = false;
  std::vector<Expression> partition_by;
  std::vector<OrderTerm> order_by;
  std::optional<Frame> frame;
};

struct NamedWindow {
  Name name;
  Window window;
};

struct TableName {
  Name name;
  /// `main.t` is never a table of a WITH clause.
  std::optional<SchemaName> schema;
};

enum class JoinType { inner, left, right, full };

/// One source of a FROM clause, and how it joins all those before it.
struct FromItem {
  /// A table, a derived table, or a join in parentheses.
  std::variant<TableName, std::shared_ptr<const Select>, std::vector<FromItem>> source;
  std::optional<Name> alias;
  JoinType join = JoinType::inner;
  bool natural = false;
  std::optional<Expression> on;
  std::vector<Name> using_columns;
  std::size_t offset = 0;
};

struct ResultExpression {
  Expression expression;
  std::optional<Name> alias;
  /// As written: the column's name when it has no better one.
  std::string text;
};

struct Star {
  std::optional<std::string> table;
  std::size_t offset = 0;
};

using ResultColumn = std::variant<ResultExpression, Star>;

struct SimpleSelect {
  bool distinct = false;
  std::vector<ResultColumn> columns;
  std::vector<FromItem> from;
  std::optional<Expression> where;
  std::vector<Expression> group_by;
  std::optional<Expression> having;
  std::vector<NamedWindow> windows;
};

struct Values {
  std::vector<std::vector<Expression>> rows;
};

enum class SetOperator { union_all, union_distinct, intersect, except };

/// One arm of a compound, and how it combines with all those before it.
struct Arm {
  SetOperator combine = SetOperator::union_all;
  std::variant<SimpleSelect, Values> body;
  std::size_t offset = 0;
};

struct CommonTable {
  Name name;
  std::vector<Name> columns;
  std::shared_ptr<const Select> select;
};

struct Select {
  std::vector<CommonTable> with;
  /// At least one.
  std::vector<Arm> arms;
  std::vector<OrderTerm> order_by;
  std::optional<Expression> limit;
  /// OFFSET.
  std::optional<Expression> skip;
  std::size_t offset = 0;
};

/// One entry of OPTION (...).
struct Hint {
  /// Its words, with one space between them.
  Name name;
  std::optional<Expression> number;
};

struct Query {
  std::shared_ptr<const Select> select;
  std::vector<Hint> hints;
  /// Every name in the text, with repeats.
  std::vector<std::string> names;
};

}  // namespace reweave::engine::syntax
