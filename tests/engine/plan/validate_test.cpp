#include "engine/plan/validate.h"

#include <gmock/gmock.h>

#include <format>

#include "engine/data/error.h"
#include "engine/plan/plan_json.h"
#include "engine/plan/properties.h"
#include "tests/engine/planner/planning.h"

namespace reweave::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string op(std::string_view name, std::string_view fields, std::string_view left = "",
               std::string_view right = "") {
  return std::format(R"({{"operator": "{}", {}{} "inputs": [{}{}{}]}})", name, fields, fields.empty() ? "" : ",", left,
                     right.empty() ? "" : ",", right);
}

std::string scan_of_b(std::string_view more = R"("parallel": true)") {
  return op("scan", std::format(R"("table": "b", "columns": ["k", "s"], {})", more));
}

std::string gathered(std::string_view input) { return op("exchange", R"("kind": "gather")", input); }

std::string repartitioned(std::string_view routing, std::string_view input) {
  return op("exchange", std::format(R"("kind": "repartition", "routing": {})", routing), input);
}

std::string joined(std::string_view method, std::string_view kind, std::string_view left, std::string_view right,
                   std::string_view more = "") {
  return op(method, std::format(R"("kind": "{}", "keys": [{{"left": 0, "right": 0}}], "outputs": [0] {})", kind, more),
            left, right);
}

std::string counted(std::string_view phase, std::string_view arguments, std::string_view input) {
  return op("hash_aggregate",
            std::format(R"("phase": "{}", "keys": [0], "calls": [{{"function": "count_rows", "arguments": [{}]}}])",
                        phase, arguments),
            input);
}

const std::string shared_scan = scan_of_b();
const std::string whole_scan = scan_of_b(R"("parallel": false)");
const std::string ordered_scan = scan_of_b(R"("parallel": true, "index": "b_k")");
const std::string hashed_scan = repartitioned(R"("hash", "keys": [0])", shared_scan);
const std::string broadcast_scan = repartitioned(R"("broadcast")", shared_scan);

Plan load_root(std::string_view root) {
  return plan_from_json(std::format(R"({{"version": 1, "root": {}}})", root), small_tables());
}

std::string refusal_of_text(std::string_view text) {
  try {
    plan_from_json(text, small_tables());
    return "accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::bad_input);
    return error.what();
  }
}

std::string verdict_on(std::string_view root) {
  return refusal_of_text(std::format(R"({{"version": 1, "root": {}}})", root));
}

TEST(Validator, AcceptsSoundPlansWrittenByHand) {
  EXPECT_EQ(verdict_on(gathered(joined("hash_join", "full_outer", hashed_scan, hashed_scan))), "accepted");
  EXPECT_EQ(verdict_on(gathered(joined("hash_join", "right_anti", broadcast_scan, shared_scan))), "accepted");
  EXPECT_EQ(verdict_on(gathered(joined("hash_join", "inner", whole_scan, shared_scan))), "accepted");
  EXPECT_EQ(verdict_on(counted("global", "1", gathered(counted("partial", "", shared_scan)))), "accepted");
}

TEST(Validator, NamesFaultsOfStructure) {
  EXPECT_THAT(verdict_on(op("top", "")), HasSubstr("node 0 (top) has 0 inputs, but needs 1"));
  EXPECT_THAT(verdict_on(op("sort", R"("keys": [2])", whole_scan)), HasSubstr("column 2 in its sort key"));
  EXPECT_THAT(
      verdict_on(op("hash_join", R"("keys": [{"left": 0, "right": 1}], "outputs": [])", whole_scan, whole_scan)),
      HasSubstr("but column 1 is"));
  EXPECT_THAT(verdict_on(joined("merge_join", "right_semi", whole_scan, whole_scan)),
              HasSubstr("cannot run a right_semi"));
  EXPECT_THAT(verdict_on(counted("complete", "0", whole_scan)), HasSubstr("gives count_rows 1 arguments"));
  EXPECT_THAT(verdict_on(op("window", R"("partition_start": 0)", whole_scan)), HasSubstr("no segment"));
  EXPECT_THAT(verdict_on(scan_of_b(R"("seek": {"prefix": [1, 2]})")), HasSubstr("more keys than its index"));
  EXPECT_THAT(verdict_on(scan_of_b(R"("partition": 0)")), HasSubstr("not partitioned"));
  EXPECT_THAT(verdict_on(gathered(repartitioned(R"("demand")", shared_scan))), HasSubstr("only a distribute"));
  EXPECT_THAT(verdict_on(gathered(repartitioned(R"("range", "keys": [0], "boundaries": [2, 1])", shared_scan))),
              HasSubstr("do not ascend"));
}

TEST(Validator, RefusesAPlainExchangeWhereOrderIsNeeded) {
  const std::string plain = repartitioned(R"("hash", "keys": [0])", ordered_scan);
  const std::string merging = repartitioned(R"("hash", "keys": [0], "order": [0])", ordered_scan);
  EXPECT_EQ(verdict_on(gathered(joined("merge_join", "inner", merging, merging))), "accepted");
  EXPECT_THAT(verdict_on(gathered(joined("merge_join", "inner", merging, plain))), HasSubstr("right input to ascend"));
  EXPECT_THAT(verdict_on(gathered(op("stream_aggregate", R"("keys": [0])", plain))), HasSubstr("ordered by its keys"));
  EXPECT_THAT(verdict_on(op("exchange", R"("kind": "gather", "order": [0])", shared_scan)),
              HasSubstr("merges in an order"));
}

TEST(Validator, RefusesPlansThatRepeatRows) {
  EXPECT_THAT(verdict_on(gathered(whole_scan)), HasSubstr("would repeat rows"));
  EXPECT_THAT(verdict_on(gathered(op("concat", "", whole_scan, shared_scan))), HasSubstr("would repeat rows"));
  for (const char* kind : {"left_outer", "left_anti", "left_semi", "full_outer"}) {
    EXPECT_THAT(verdict_on(gathered(joined("hash_join", kind, broadcast_scan, shared_scan))), HasSubstr("preserves"));
  }
}

TEST(Validator, RefusesPlansThatPartRowsWhichMustMeet) {
  EXPECT_THAT(verdict_on(gathered(joined("hash_join", "inner", hashed_scan, shared_scan))), HasSubstr("miss matches"));
  EXPECT_THAT(verdict_on(gathered(joined("hash_join", "right_in", hashed_scan, hashed_scan))),
              HasSubstr("whole build side"));
  EXPECT_THAT(verdict_on(gathered(counted("complete", "", shared_scan))), HasSubstr("each group on one thread"));
}

TEST(Validator, RefusesHalfOfATwoPhaseOperator) {
  EXPECT_THAT(verdict_on(gathered(counted("partial", "", shared_scan))), HasSubstr("no global one"));
  EXPECT_THAT(verdict_on(counted("global", "0", whole_scan)), HasSubstr("does not read the states"));
  const std::string local_top = gathered(op("top", R"("limit": 3)", shared_scan));
  EXPECT_THAT(verdict_on(local_top), HasSubstr("no top above it"));
  EXPECT_THAT(verdict_on(op("top", R"("limit": 3, "offset": 1)", local_top)), HasSubstr("no top above it"));
  EXPECT_EQ(verdict_on(op("top", R"("limit": 2, "offset": 1)", local_top)), "accepted");
}

TEST(Validator, RefusesParallelismWhereOneThreadRuns) {
  const auto looped = [](std::string_view inner) { return op("loop_join", R"("outputs": [0])", whole_scan, inner); };
  EXPECT_THAT(verdict_on(looped(gathered(shared_scan))), HasSubstr("lies on the inner side"));
  EXPECT_THAT(verdict_on(looped(shared_scan)), HasSubstr("parallel scan on the inner side"));
  EXPECT_THAT(verdict_on(hashed_scan), HasSubstr("sends rows to several threads"));
  EXPECT_THAT(verdict_on(gathered(gathered(shared_scan))), HasSubstr("gathers rows to one thread"));
}

TEST(Validator, RefusesABitmapThatDropsWantedRows) {
  const std::string testing = scan_of_b(R"("bitmaps": [{"bitmap": 7, "columns": [0]}])");
  const auto verdict = [&](std::string_view kind, std::string_view probe) {
    return verdict_on(joined("hash_join", kind, whole_scan, probe, R"(, "bitmap": 7)"));
  };
  EXPECT_EQ(verdict("inner", testing), "accepted");
  EXPECT_THAT(verdict("right_outer", testing), HasSubstr("tests the bitmap of node 0"));
  EXPECT_THAT(verdict("inner", op("top", R"("limit": 1)", testing)), HasSubstr("tests the bitmap of node 0"));
  EXPECT_THAT(verdict_on(testing), HasSubstr("no hash join above builds bitmap 7"));
}

TEST(Validator, ChecksWhatAFileCannotGetWrong) {
  const Plan sound = load_root(op("filter", R"("predicate": {"column": 0})", whole_scan));
  const auto faults_after = [&](const std::function<void(PlanNode&)>& edit) {
    Plan plan = sound;
    edit(plan.root);
    return find_faults(plan);
  };
  EXPECT_THAT(faults_after([](PlanNode& root) { root.inputs[0].id = 5; }),
              ElementsAre(HasSubstr("should have the id 1")));
  EXPECT_THAT(faults_after([](PlanNode& root) { root.columns[0].type = Type::real; }),
              ElementsAre(HasSubstr("claims that column 0")));
  EXPECT_THAT(faults_after([](PlanNode& root) { root.operation = Filter{Expr::parameter(0, Type::integer)}; }),
              ElementsAre(HasSubstr("no enclosing loop join binds")));
}

TEST(PlanFile, NamesThePlaceAndCauseOfAMistake) {
  EXPECT_THAT(refusal_of_text("{\n  \"version\": 1,,"), HasSubstr("line 2"));
  EXPECT_THAT(refusal_of_text(R"({"version": 9, "root": {}})"), HasSubstr("this release reads 1"));
  EXPECT_THAT(refusal_of_text(std::string(100'000, '[')), HasSubstr("not JSON"));
  std::string deep(whole_scan);
  for (int level = 0; level < 1'001; ++level) deep = op("concat", "", {deep});
  EXPECT_THAT(verdict_on(deep), HasSubstr("deep"));
  EXPECT_THAT(verdict_on(op("sorted", "")), HasSubstr("node 0, operator: expected one of scan,"));
  EXPECT_THAT(verdict_on(gathered(scan_of_b(R"("paralel": true)"))), HasSubstr(R"(node 1: unknown field "paralel")"));
  EXPECT_THAT(verdict_on(scan_of_b(R"("index": "none")")), HasSubstr(R"(b has no index "none")"));
  EXPECT_THAT(verdict_on(op("top", R"("limit": -1)", whole_scan)), HasSubstr("node 0, limit: expected a whole number"));
  EXPECT_THAT(verdict_on(scan_of_b(R"("predicate": {"call": "abs", "arguments": [{"column": 4}]})")),
              HasSubstr("node 0, predicate, arguments[0], column: it is 4, but there are 2"));
  EXPECT_THAT(verdict_on(scan_of_b(R"("predicate": {"parameter": 0})")), HasSubstr("no enclosing loop join binds 0"));
}

TEST(Properties, FollowAKeyToTheColumnThatAJoinMakesEqual) {
  const std::string merging = repartitioned(R"("hash", "keys": [0], "order": [0])", ordered_scan);
  const auto properties_of_join = [&](std::string_view kind) {
    const std::string fields =
        std::format(R"("kind": "{}", "keys": [{{"left": 0, "right": 0}}], "outputs": [1, 2])", kind);
    return derive_properties(load_root(gathered(op("merge_join", fields, merging, merging))))[1];
  };
  const Properties inner = properties_of_join("inner");
  EXPECT_EQ(inner.distribution, Distribution::hashed);
  EXPECT_THAT(inner.keys, ElementsAre(Key{1}));
  EXPECT_THAT(inner.order, ElementsAre(SortKey{1}));

  const Properties outer = properties_of_join("left_outer");
  EXPECT_EQ(outer.distribution, Distribution::scattered);
  EXPECT_THAT(outer.order, testing::IsEmpty());
}

}  // namespace
}  // namespace reweave::engine
