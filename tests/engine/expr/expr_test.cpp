#include "engine/expr/expr.h"

#include <gmock/gmock.h>

#include "engine/data/error.h"
#include "engine/expr/evaluate.h"

namespace reweave::engine {
namespace {

using testing::ElementsAre;
using testing::Property;
using testing::Throws;

Expr integer_column(std::uint32_t index) { return Expr::column(index, Type::integer); }
Expr text_literal(std::string_view text) { return Expr::literal(Value::of_text(text)); }
Expr binary(Function function, const Expr& a, const Expr& b) { return Expr::call(function, {a, b}); }
auto raises(ErrorKind kind) { return Throws<Error>(Property(&Error::kind, kind)); }

Batch integer_batch(const std::vector<std::int64_t>& values) {
  VectorBuilder column(Type::integer);
  for (const std::int64_t value : values) column.append(Datum::of_integer(value));
  return {{column.take()}, static_cast<std::uint32_t>(values.size())};
}

TEST(Expr, InfersTheNarrowestType) {
  const Expr n = integer_column(0);
  const Expr real = Expr::column(1, Type::real);
  const Expr text = Expr::column(2, Type::text);
  EXPECT_EQ(binary(Function::add, n, n).type(), Type::integer);
  EXPECT_EQ(binary(Function::add, text, real).type(), Type::real);
  EXPECT_EQ(binary(Function::add, n, text).type(), Type::mixed);
  EXPECT_EQ(Expr::call(Function::case_when, {n, text, Expr()}).type(), Type::text);
  EXPECT_EQ(Expr::call(Function::case_when, {n, real, n}).type(), Type::mixed);
  EXPECT_EQ(apply_affinity(n, Affinity::real), n);
}

TEST(Expr, FoldsConstantsButNotErrors) {
  EXPECT_EQ(binary(Function::add, Expr::integer(1), text_literal("2")), Expr::integer(3));
  const Expr overflow = binary(Function::add, Expr::integer(INT64_MAX), Expr::integer(1));
  EXPECT_THAT([&] { evaluate_scalar(overflow); }, raises(ErrorKind::overflow));
  EXPECT_EQ(evaluate(overflow, Batch{}).size(), 0U);
}

TEST(Expr, RaisesNothingFromABranchThatNoRowReaches) {
  const Expr n = integer_column(0);
  const Expr is_small = binary(Function::less, n, Expr::integer(10));
  const Expr next = binary(Function::add, n, Expr::integer(1));
  const Batch batch = integer_batch({1, INT64_MAX});
  EXPECT_THAT([&] { evaluate(next, batch); }, raises(ErrorKind::overflow));
  const Expr is_large = Expr::call(Function::logical_not, {is_small});
  for (const Expr& guarded :
       {Expr::call(Function::case_when, {is_small, next}), binary(Function::logical_and, is_small, next),
        binary(Function::logical_or, is_large, next),
        binary(Function::coalesce, binary(Function::nullif, is_large, Expr::integer(0)), next)}) {
    std::vector<std::uint32_t> rows;
    EXPECT_NO_THROW(evaluate(guarded, batch)) << to_string(guarded);
    EXPECT_NO_THROW(select_rows(guarded, batch, {}, rows)) << to_string(guarded);
  }
}

TEST(Expr, RefusesTheClock) {
  EXPECT_THAT([] { Expr::call(Function::date, {text_literal("NOW")}); }, raises(ErrorKind::unsupported));
  EXPECT_THAT([] { Expr::call(*find_sql_function("time"), {}); }, raises(ErrorKind::unsupported));
  EXPECT_THAT([] { binary(Function::strftime, text_literal("%s"), text_literal("subsec")); },
              raises(ErrorKind::unsupported));
  EXPECT_THAT([] { binary(Function::date, text_literal("2020-01-01"), text_literal("localtime")); },
              raises(ErrorKind::unsupported));
}

TEST(Expr, RefusesTheClockInAStoredValue) {
  const Expr stored = Expr::column(0, Type::mixed);
  const auto apply = [](const Expr& expr, const Datum& value) {
    return [=] { evaluate(expr, {{Vector::repeat(Type::mixed, value, 1)}, 1}); };
  };
  EXPECT_THAT(apply(Expr::call(Function::date, {stored}), Datum::of_blob("Now")), raises(ErrorKind::unsupported));
  EXPECT_THAT(apply(binary(Function::date, text_literal("2020-01-01"), stored), Datum::of_text("UTC")),
              raises(ErrorKind::unsupported));
  EXPECT_THAT(apply(Expr::call(Function::date, {stored}, Collation::binary, Encoding::utf16be),
                    Datum::of_blob({"\0n\0o\0w", 6})),
              raises(ErrorKind::unsupported));
  EXPECT_NO_THROW(apply(binary(Function::strftime, stored, text_literal("2020-01-01")), Datum::of_text("now"))());
}

TEST(Expr, RefusesATreeThatDoublesAtEachLevel) {
  const auto grow = [] {
    Expr expr = integer_column(0);
    for (int level = 0; level < 40; ++level) expr = binary(Function::add, expr, expr);
  };
  EXPECT_THAT(grow, raises(ErrorKind::unsupported));
}

TEST(Expr, SubstitutionKeepsTheType) {
  const Expr expr = binary(Function::coalesce, integer_column(0), text_literal("none"));
  const Expr folded = substitute(expr, [](const Expr&) { return Expr(); });
  EXPECT_EQ(folded.type(), Type::mixed);
  EXPECT_EQ(folded.value(), Value::of_text("none"));
}

TEST(Expr, ListsAndRemapsItsLeaves) {
  const Expr expr = Expr::call(
      Function::max, {integer_column(4), Expr::parameter(2, Type::integer), integer_column(1), integer_column(4)});
  EXPECT_THAT(columns_read(remap_columns(expr, [](std::uint32_t index) { return index + 1; })), ElementsAre(2, 5));
}

TEST(Expr, SplitsAndJoinsConjuncts) {
  const Expr a = integer_column(0);
  const Expr b = binary(Function::less, a, integer_column(1));
  const Expr all = join_conjuncts({a, join_conjuncts({b, Expr::integer(5), a})});
  EXPECT_THAT(split_conjuncts(all), ElementsAre(a, b, a));
  EXPECT_TRUE(split_conjuncts(join_conjuncts({})).empty());
}

TEST(Expr, PrintsAsSql) {
  const Expr sum = binary(Function::add, integer_column(0), Expr::parameter(1, Type::integer));
  const Expr matches = binary(Function::like, text_literal("it's%"), Expr::column(1, Type::text));
  EXPECT_EQ(to_string(binary(Function::logical_and, binary(Function::less, Expr::integer(3), sum), matches)),
            "(#0 + @1) > 3 AND #1 LIKE 'it''s%'");
}

TEST(Function, IsFoundByItsNames) {
  EXPECT_EQ(find_sql_function("IFNULL", 2), Function::coalesce);
  EXPECT_EQ(find_sql_function("ifnull", 3), std::nullopt);
  EXPECT_EQ(find_sql_function("min", 1), std::nullopt);
  EXPECT_EQ(find_sql_function("add", 2), std::nullopt);
  for (int number = 0; number <= static_cast<int>(Function::strftime); ++number) {
    EXPECT_EQ(function_named(name_of(static_cast<Function>(number))), static_cast<Function>(number));
  }
  // Saved plans hold these names.
  for (const char* name :
       {"sign", "ltrim", "rtrim", "replace", "hex", "unicode", "time", "datetime", "julianday", "unixepoch"}) {
    EXPECT_EQ(name_of(function_named(name).value()), name);
  }
}

}  // namespace
}  // namespace reweave::engine
