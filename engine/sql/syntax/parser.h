#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/sql/syntax/token_stream.h"
#include "engine/sql/syntax/tree.h"

namespace reweave::engine::syntax {

/// How tightly an operator binds, loosest first.
enum class Precedence {
  disjunction,
  conjunction,
  negation,
  equality,
  comparison,
  bitwise,
  sum,
  product,
  concatenation,
  collation,
  prefix,
};

/// Recursive descent over SQLite's grammar. Each method reads the construct that it is named for.
class Parser {
 public:
  explicit Parser(std::string_view sql) : tokens_(sql) {}

  // parse.cpp
  Query query();

 private:
  std::vector<Hint> hints();
  Hint hint();

  // select.cpp
  std::shared_ptr<const Select> select();
  std::shared_ptr<const Select> parenthesised_select();
  CommonTable common_table();
  std::optional<SetOperator> set_operator();
  void simple_select(SimpleSelect& select);
  Values values();
  ResultColumn result_column();
  std::optional<Name> alias();
  std::vector<Name> column_names();
  std::vector<OrderTerm> order_by();
  void limit(Select& select);

  // from.cpp
  std::vector<FromItem> from_items();
  bool join_operator(FromItem& item);
  void source(FromItem& item);
  void join_constraint(FromItem& item, bool is_first);
  TableName table_name();
  SchemaName schema_name();

  // operators.cpp
  Expression expression(Precedence loosest = Precedence::disjunction);
  std::vector<Expression> expression_list();
  Expression prefixed();
  bool extend(Expression& left, Precedence loosest);
  bool extend_by_predicate(Expression& left);
  void is_predicate(Expression& left);
  void in_predicate(Expression& left);
  void between_predicate(Expression& left);
  void pattern_predicate(Expression& left);

  // terms.cpp
  Expression term();
  Expression literal();
  Expression column_name();
  Expression parenthesised();
  Expression case_expression();
  Expression cast();
  Expression call();

  // window.cpp
  std::shared_ptr<const Window> over();
  NamedWindow named_window();
  Window window();
  Frame frame();
  FrameBound frame_bound();

  /// Makes `operand` the first operand of a new expression, which takes its place.
  static void wrap(Expression& operand, Expression::Form form, std::size_t offset);
  static void add_operand(Expression& parent, Expression operand);

  TokenStream tokens_;
  std::size_t depth_ = 0;
};

}  // namespace reweave::engine::syntax
