#include <gmock/gmock.h>

#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

TEST(ConstantScan, GivesEveryRowInItsColumnsType) {
  Rig rig(2);
  const ConstantScan scan{{{Expr::integer(1)}, {Expr()}, {Expr::literal(Value::of_text("three"))}}};
  EXPECT_EQ(rig.run(rig.node(scan, {}, {Type::mixed})),
            (Rows{{Value::of_integer(1)}, {Value()}, {Value::of_text("three")}}));
}

TEST(FilterAndProject, MatchTheModel) {
  for_random_cases(100, [](Dice& dice, Rig& rig) {
    const Sample table = dice.table({Type::integer, dice.type()}, 40);
    const Expr positive = Expr::call(Function::greater, {Expr::column(0, Type::integer), Expr::integer(0)});
    const PlanNode filter = rig.node(Filter{positive}, {rig.source(table, dice)}, table.types);
    const Project project{{Expr::column(1, table.types[1]), Expr::integer(7)}};

    Rows expected;
    for (const Row& row : table.rows) {
      if (!row[0].is_null() && row[0].datum().integer() > 0) expected.push_back({row[1], Value::of_integer(7)});
    }
    EXPECT_EQ(rig.run(rig.node(project, {filter}, {table.types[1], Type::integer})), expected);
  });
}

TEST(TopAndConcat, MatchTheModel) {
  for_random_cases(200, [](Dice& dice, Rig& rig) {
    Rows all;
    std::vector<PlanNode> inputs(1 + dice.below(3));
    for (PlanNode& input : inputs) {
      const Sample table = dice.table({Type::text}, 12);
      all.append_range(table.rows);
      input = rig.source(table, dice);
    }
    Top top{.offset = dice.below(8)};
    if (dice.coin()) top.limit = dice.below(12);

    Rows expected;
    for (std::size_t i = top.offset; i < all.size() && expected.size() != top.limit; ++i) expected.push_back(all[i]);
    EXPECT_EQ(rig.run(rig.node(top, {rig.node(Concat(), inputs, {Type::text})}, {Type::text})), expected);
  });
}

TEST(TopAndConcat, CloseEachInputAsSoonAsTheyAreDoneWithIt) {
  Rig rig;
  const auto one_row = [](std::size_t index) { return index == 0 ? std::optional(Batch{.rows = 1}) : std::nullopt; };
  const PlanNode concat =
      rig.node(Concat(), {rig.source({}, one_row), rig.source({}, one_row), rig.source({}, one_row)}, {});
  const PlanNode plan = rig.node(Top{.limit = 2}, {concat}, {});
  const OperatorPtr top = rig.instantiate(plan);
  top->open();
  EXPECT_TRUE(top->next() && top->next());
  EXPECT_EQ(rig.events(), "open 0, next 0, next 0, close 0, open 1, next 1, close 1, close 2");
}

}  // namespace
}  // namespace reweave::engine::test
