#include <gmock/gmock.h>

#include <algorithm>

#include "engine/operators/bitmap.h"
#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

using enum JoinKind;

/// Each side has two columns for keys and one for the residual, which is `left < right`.
constexpr ColumnIndex side_width = 3;

struct JoinCase {
  Sample left;
  Sample right;
  Join join;
  std::vector<Type> output_types;
};

bool keeps_right_only(JoinKind kind) { return kind >= right_semi; }
bool appends_mark(JoinKind kind) {
  return kind == left_exists || kind == left_in || kind == right_exists || kind == right_in;
}

Expr less_than(const Expr& a, ColumnIndex b) { return Expr::call(Function::less, {a, Expr::column(b, Type::integer)}); }

JoinCase random_join(Dice& dice, JoinKind kind, std::uint32_t key_count) {
  const std::vector<Type> types{dice.type(), dice.type(), Type::integer};
  JoinCase made{.left = dice.table(types, 40), .right = dice.table(types, 30), .join = {.kind = kind}};
  for (Row& row : made.right.rows) {
    if (!made.left.rows.empty() && dice.coin())
      std::copy_n(made.left.rows[dice.below(made.left.rows.size())].begin(), 2, row.begin());
  }
  for (ColumnIndex i = 0; i < key_count; ++i) {
    made.join.keys.push_back({.left = i, .right = i, .collation = dice.collation(), .nulls_match = dice.below(3) == 0});
  }
  if (kind != right_in && dice.coin()) made.join.residual = less_than(Expr::column(2, Type::integer), side_width + 2);

  std::vector<Type> offered = types;
  if (kind <= full_outer) offered.append_range(types);
  if (appends_mark(kind)) offered.push_back(Type::integer);
  for (auto column = static_cast<ColumnIndex>(offered.size()); column-- > 0;) {
    if (dice.below(5) == 0) continue;
    made.join.outputs.push_back(column);
    made.output_types.push_back(offered[column]);
  }
  return made;
}

/// True, false or, if absent, NULL.
std::optional<bool> condition_of(const Join& join, const Row& left, const Row& right) {
  bool is_unknown = false;
  for (const JoinKey& key : join.keys) {
    if (!key.nulls_match && (left[key.left].is_null() || right[key.right].is_null())) {
      is_unknown = true;
    } else if (compare(left[key.left].datum(), right[key.right].datum(), key.collation) != 0) {
      return false;
    }
  }
  if (is_unknown || (join.residual && (left[2].is_null() || right[2].is_null()))) return std::nullopt;
  return !join.residual || left[2].datum().integer() < right[2].datum().integer();
}

Row side_by_side(Row left, const Row& right) {
  left.append_range(right);
  return left;
}

/// 1, 0 or NULL, as IN gives for a row of the left side or of the right.
Value mark_of(const JoinCase& tested, const Row& row, bool is_left) {
  Value mark = Value::of_integer(0);
  for (const Row& other : is_left ? tested.right.rows : tested.left.rows) {
    const std::optional<bool> holds =
        is_left ? condition_of(tested.join, row, other) : condition_of(tested.join, other, row);
    if (holds == true) return Value::of_integer(1);
    if (!holds) mark = Value();
  }
  return mark;
}

/// In the order of the left rows, if only they have verdicts.
Rows join_by_model(const JoinCase& tested) {
  const JoinKind kind = tested.join.kind;
  const Row nulls(side_width);
  const Value yes = Value::of_integer(1);
  Rows rows;
  const bool is_left = !keeps_right_only(kind);
  for (const Row& row : is_left ? tested.left.rows : tested.right.rows) {
    const Value mark = mark_of(tested, row, is_left);
    for (const Row& other : tested.right.rows) {
      if (kind <= full_outer && condition_of(tested.join, row, other) == true) rows.push_back(side_by_side(row, other));
    }
    if ((kind == left_outer || kind == full_outer) && mark != yes) rows.push_back(side_by_side(row, nulls));
    if ((kind == left_semi || kind == right_semi) && mark == yes) rows.push_back(row);
    if ((kind == left_anti || kind == right_anti) && mark != yes) rows.push_back(row);
    if (kind == left_exists || kind == right_exists)
      rows.push_back(side_by_side(row, {Value::of_integer(mark == yes ? 1 : 0)}));
    if (kind == left_in || kind == right_in) rows.push_back(side_by_side(row, {mark}));
  }
  for (const Row& row : tested.right.rows) {
    if ((kind == right_outer || kind == full_outer) && mark_of(tested, row, false) != yes)
      rows.push_back(side_by_side(nulls, row));
  }
  for (Row& row : rows) {
    const Row offered = std::exchange(row, {});
    for (const ColumnIndex column : tested.join.outputs) row.push_back(offered[column]);
  }
  return rows;
}

PlanNode plan_of(Operation join, const JoinCase& tested, Dice& dice, Rig& rig) {
  return rig.node(std::move(join), {rig.source(tested.left, dice), rig.source(tested.right, dice)},
                  tested.output_types);
}

TEST(HashJoin, MatchesTheModelForEveryKindAtAnyShare) {
  const auto probes = for_random_cases(1200, [](Dice& dice, Rig& rig) {
    const JoinKind kind = dice.one_of({inner, left_outer, right_outer, full_outer, left_semi, left_anti, left_exists,
                                       right_semi, right_anti, right_exists, right_in});
    const JoinCase tested = random_join(dice, kind, kind == right_in ? 1 : dice.one_of({0U, 1U, 1U, 2U}));
    EXPECT_EQ(as_bag(rig.run(plan_of(HashJoin{tested.join}, tested, dice, rig))), as_bag(join_by_model(tested)));
    EXPECT_LE(rig.most_open_files(), 1U);
  });
  EXPECT_THAT(probes, testing::IsSupersetOf({"hash join spills", "hash join splits a partition",
                                             "hash join takes a partition in several rounds",
                                             "hash join skips its probe side"}));
}

TEST(HashJoin, ReportsABitmapThatPassesEveryMatch) {
  for_random_cases(300, [](Dice& dice, Rig& rig) {
    const JoinCase tested = random_join(dice, inner, 1 + dice.below(2));
    const PlanNode plan = plan_of(HashJoin{tested.join, true}, tested, dice, rig);
    rig.drain(*rig.instantiate(plan), [](const Batch& /*batch*/) { return false; });

    const Batch probe = batch_of(tested.right.types, tested.right.rows);
    std::vector<std::uint32_t> kept(probe.rows);
    kept.resize(rig.bitmap_of(plan.id)->narrow(std::span(probe.columns).first(tested.join.keys.size()), kept.data()));
    for (std::uint32_t row = 0; row < probe.rows; ++row) {
      if (mark_of(tested, tested.right.rows[row], false) != Value::of_integer(1)) continue;
      EXPECT_THAT(kept, testing::Contains(row));
    }
  });
}

class HashJoinEvents : public testing::Test {
 protected:
  OperatorPtr join_with_build_rows(std::size_t rows) {
    const auto batch_at = [rows](std::size_t index) {
      return index < rows ? std::optional(Batch{.rows = 1}) : std::nullopt;
    };
    plan_ = rig_.node(HashJoin(), {rig_.source({}, batch_at), rig_.source({}, batch_at)}, {});
    return rig_.instantiate(plan_);
  }

  Rig rig_;
  PlanNode plan_;
};

TEST_F(HashJoinEvents, ReportsBetweenClosingTheBuildSideAndOpeningTheProbeSide) {
  join_with_build_rows(1)->open();
  EXPECT_EQ(rig_.events(), "open 0, next 0, next 0, close 0, report 2, open 1");
}

TEST_F(HashJoinEvents, ClosesTheProbeSideUnreadIfTheBuildSideIsEmpty) {
  join_with_build_rows(0)->open();
  EXPECT_EQ(rig_.events(), "open 0, next 0, close 0, report 2, close 1");
}

TEST_F(HashJoinEvents, ReportsOnceEvenIfNeverOpened) {
  const OperatorPtr join = join_with_build_rows(1);
  join->close();
  join->close();
  EXPECT_EQ(rig_.events(), "close 0, report 2, close 1");
}

TEST(MergeJoin, MatchesTheModelAndKeepsTheLeftOrder) {
  for_random_cases(700, [](Dice& dice, Rig& rig) {
    const JoinKind kind = dice.one_of({inner, left_outer, right_outer, full_outer, left_semi, left_anti});
    JoinCase tested = random_join(dice, kind, dice.one_of({0U, 1U, 1U, 1U, 2U, 2U}));
    std::vector<SortKey> order;
    for (const JoinKey& key : tested.join.keys) order.push_back({.column = key.left, .collation = key.collation});
    tested.left.rows = sorted_by(tested.left.rows, order);
    tested.right.rows = sorted_by(tested.right.rows, order);

    const Rows rows = rig.run(plan_of(MergeJoin{tested.join}, tested, dice, rig));
    if (kind == right_outer || kind == full_outer) {
      EXPECT_EQ(as_bag(rows), as_bag(join_by_model(tested)));
    } else {
      EXPECT_EQ(rows, join_by_model(tested));
    }
  });
}

TEST(LoopJoin, MatchesTheModelWithAResidualOrACorrelatedFilter) {
  for_random_cases(300, [](Dice& dice, Rig& rig) {
    const JoinKind kind = dice.one_of({inner, left_outer, left_semi, left_anti, left_exists, left_in});
    const JoinCase tested = random_join(dice, kind, 0);
    PlanNode plan = plan_of(LoopJoin{tested.join}, tested, dice, rig);
    if (tested.join.residual && kind != left_in && dice.coin()) {
      auto& loop = std::get<LoopJoin>(plan.operation);
      loop.residual.reset();
      loop.bindings = {{.slot = 1, .outer_column = 2}};
      plan.inputs[1] =
          rig.node(Filter{less_than(Expr::parameter(1, Type::integer), 2)}, {plan.inputs[1]}, tested.right.types);
    }
    EXPECT_EQ(rig.run(plan), join_by_model(tested));
  });
}

}  // namespace
}  // namespace reweave::engine::test
