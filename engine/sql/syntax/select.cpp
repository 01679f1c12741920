#include <utility>

#include "engine/sql/limits.h"
#include "engine/sql/syntax/parser.h"

namespace reweave::engine::syntax {

std::shared_ptr<const Select> Parser::select() {
  const DepthGuard guard(depth_, tokens_.offset(), subquery_depth);
  auto select = std::make_shared<Select>();
  select->offset = tokens_.offset();
  if (tokens_.accept("WITH")) {
    // The word means nothing by itself; the binder refuses a table that does refer to itself.
    tokens_.accept("RECURSIVE");
    do {
      select->with.push_back(common_table());
    } while (tokens_.accept(","));
  }

  for (std::optional combine = SetOperator::union_all; combine; combine = set_operator()) {
    if (select->arms.size() == max_compound_arms) refuse_size(tokens_.offset(), max_compound_arms, "compound arms");
    Arm& arm = select->arms.emplace_back();
    arm.combine = *combine;
    arm.offset = tokens_.offset();
    if (tokens_.accept("VALUES")) {
      arm.body = values();
    } else {
      simple_select(std::get<SimpleSelect>(arm.body));
    }
  }

  if (std::holds_alternative<Values>(select->arms.back().body)) return select;
  select->order_by = order_by();
  if (tokens_.accept("LIMIT")) limit(*select);
  if (const std::size_t offset = tokens_.offset(); set_operator()) {
    reject(offset, "ORDER BY and LIMIT come after the last arm of a compound");
  }
  return select;
}

std::shared_ptr<const Select> Parser::parenthesised_select() {
  tokens_.expect("(");
  std::shared_ptr<const Select> inner = select();
  tokens_.expect(")");
  return inner;
}

CommonTable Parser::common_table() {
  CommonTable table{.name = tokens_.expect_name("a table name")};
  if (tokens_.at("(")) table.columns = column_names();
  tokens_.expect("AS");
  if (!tokens_.accept("NOT", "MATERIALIZED")) tokens_.accept("MATERIALIZED");
  table.select = parenthesised_select();
  return table;
}

std::optional<SetOperator> Parser::set_operator() {
  if (tokens_.accept("UNION")) return tokens_.accept("ALL") ? SetOperator::union_all : SetOperator::union_distinct;
  if (tokens_.accept("INTERSECT")) return SetOperator::intersect;
  if (tokens_.accept("EXCEPT")) return SetOperator::except;
  return std::nullopt;
}

void Parser::simple_select(SimpleSelect& select) {
  tokens_.expect("SELECT");
  select.distinct = tokens_.accept("DISTINCT");
  if (!select.distinct) tokens_.accept("ALL");
  do {
    select.columns.push_back(result_column());
  } while (tokens_.accept(","));
  if (tokens_.accept("FROM")) select.from = from_items();
  if (tokens_.accept("WHERE")) select.where = expression();
  if (tokens_.accept("GROUP")) {
    tokens_.expect("BY");
    select.group_by = expression_list();
  }
  if (tokens_.accept("HAVING")) select.having = expression();
  if (tokens_.accept("WINDOW")) {
    do {
      select.windows.push_back(named_window());
    } while (tokens_.accept(","));
  }
}

Values Parser::values() {
  Values values;
  do {
    const std::size_t offset = tokens_.offset();
    tokens_.expect("(");
    values.rows.push_back(expression_list());
    tokens_.expect(")");
    if (values.rows.back().size() != values.rows.front().size()) {
      reject(offset, "all rows of VALUES must have the same number of terms");
    }
  } while (tokens_.accept(","));
  return values;
}

ResultColumn Parser::result_column() {
  const std::size_t offset = tokens_.offset();
  if (tokens_.accept("*")) return Star{.offset = offset};
  if (tokens_.peek(1).is(".") && tokens_.peek(2).is("*")) {
    Star star{tokens_.expect_name("a table name").text, offset};
    tokens_.accept(".", "*");
    return star;
  }
  ResultExpression result{.expression = expression()};
  result.text = tokens_.text_since(offset);
  result.alias = alias();
  return result;
}

std::optional<Name> Parser::alias() {
  if (!tokens_.accept("AS") && !tokens_.at_bare_alias()) return std::nullopt;
  return tokens_.expect_name("an alias");
}

std::vector<Name> Parser::column_names() {
  std::vector<Name> names;
  tokens_.expect("(");
  do {
    names.push_back(tokens_.expect_name("a column name"));
  } while (tokens_.accept(","));
  tokens_.expect(")");
  return names;
}

std::vector<OrderTerm> Parser::order_by() {
  std::vector<OrderTerm> terms;
  if (!tokens_.accept("ORDER")) return terms;
  tokens_.expect("BY");
  do {
    OrderTerm& term = terms.emplace_back();
    term.expression = expression();
    term.descending = !tokens_.accept("ASC") && tokens_.accept("DESC");
    term.nulls_first = !term.descending;
    if (tokens_.accept("NULLS")) {
      term.nulls_first = tokens_.accept("FIRST");
      if (!term.nulls_first && !tokens_.accept("LAST")) tokens_.fail("FIRST or LAST");
    }
  } while (tokens_.accept(","));
  return terms;
}

void Parser::limit(Select& select) {
  select.limit = expression();
  if (tokens_.accept("OFFSET")) {
    select.skip = expression();
  } else if (tokens_.accept(",")) {
    select.skip = std::exchange(select.limit, expression());
  }
}

}  // namespace reweave::engine::syntax
