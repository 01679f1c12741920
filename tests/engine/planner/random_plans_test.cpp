#include <gmock/gmock.h>

#include <set>

#include "engine/plan/columns.h"
#include "engine/plan/describe.h"
#include "engine/plan/plan_json.h"
#include "tests/engine/planner/planning.h"
#include "tests/support/plan_shape.h"

namespace reweave::engine {
namespace {

constexpr std::uint32_t seeds_per_query = 120;

constexpr auto varied_queries = std::to_array<std::string_view>({
    "SELECT a.s, count(*), sum(b.w) FROM a JOIN b ON a.k = b.k JOIN c ON c.x = b.id GROUP BY a.s ORDER BY 2, 1",
    "SELECT b.s, a.s, sum(x + w) FROM b JOIN c ON c.k = b.id JOIN a ON a.id = b.k GROUP BY b.id, b.s, a.s",
    "SELECT a.k, c.x FROM a JOIN c ON a.k = c.k AND a.v < c.x",
    "SELECT a.k, b.w FROM a JOIN b ON a.k = b.k ORDER BY b.k",
    "SELECT a.id, b.id FROM a FULL JOIN b ON a.s = b.s AND a.m IS b.w",
    "SELECT a.s, count(*) FROM a JOIN a a2 ON a.s = a2.s GROUP BY a.s",
    "SELECT b.id, count(c.x), min(c.x) FROM b LEFT JOIN c ON c.k = b.id GROUP BY b.id ORDER BY b.id",
    "SELECT a.v FROM a RIGHT JOIN b ON a.k = b.k AND a.k = b.w WHERE b.id BETWEEN 2 AND 9",
    "SELECT x FROM c WHERE x IN (SELECT w FROM b) AND NOT EXISTS (SELECT 1 FROM a WHERE a.k = c.k AND v > x)",
    "SELECT x NOT IN (SELECT k FROM b), EXISTS (SELECT 1 FROM a WHERE a.k = c.k) FROM c",
    "SELECT (SELECT sum(w) FROM b WHERE b.k = c.k), (SELECT s FROM a WHERE a.k > c.k ORDER BY v) FROM c",
    "SELECT count(DISTINCT s), sum(v), x'00ff' FROM a WHERE k = 2 AND v <= 9e999",
    "SELECT k, avg(DISTINCT w), count(*) FILTER (WHERE w > 1), max(s), id FROM b GROUP BY k",
    "SELECT k, group_concat(s) FROM (SELECT * FROM a ORDER BY v DESC) GROUP BY k",
    "SELECT k, rank() OVER (PARTITION BY k ORDER BY v DESC), lag(s, 1, 'z') OVER (ORDER BY id) FROM a",
    "SELECT sum(x) OVER (PARTITION BY k ORDER BY x ROWS 2 PRECEDING) FROM (SELECT * FROM c ORDER BY x LIMIT 5 OFFSET "
    "1)",
    "SELECT k, k FROM a UNION SELECT k, w FROM b UNION SELECT 1, 2 EXCEPT SELECT k, x FROM c ORDER BY 1 DESC LIMIT 4",
    "SELECT DISTINCT s, k FROM a, (VALUES (1), (2.5)) ORDER BY k NULLS LAST",
});

template <typename Visit>
void for_each_random_plan(std::uint32_t seeds, Visit visit) {
  for (const std::string_view sql : varied_queries) {
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
      SCOPED_TRACE(testing::Message() << sql << ", seed " << seed);
      visit(random_plan(small_tables(), sql, forced_at_dop(2 + seed % 3), seed));
    }
  }
}

TEST(RandomPlans, AreValidAndParallelAndReachEveryShape) {
  std::string shapes;
  for_each_random_plan(seeds_per_query, [&](const Plan& plan) {
    const std::string shape = shape_of(plan);
    EXPECT_THAT(shape, testing::HasSubstr("gather"));
    shapes += shape;
  });

  std::vector<std::string> wanted{"distribute:demand(constant_scan)",
                                  "gather:merging(sort:top",
                                  "gather(top",
                                  "gather(distribute",
                                  "repartition:hash(repartition",
                                  "distribute:hash(top",
                                  "merge_join(repartition:hash:merging",
                                  "merge_join(repartition:range:merging",
                                  "stream_aggregate:global(repartition:hash:merging",
                                  "hash_aggregate:global(repartition:hash(stream_aggregate:partial",
                                  "hash_join(repartition:broadcast",
                                  "loop_join(repartition:round_robin(scan",
                                  "scan:index:seek:parallel",
                                  "scan:seek:parallel",
                                  "scan:index:parallel",
                                  "scan:parallel:bitmap",
                                  "scan:partition",
                                  "window(segment(segment",
                                  "concat(",
                                  "merge_join:full_outer"};
  for (const std::string kind : {"distribute:", "repartition:"}) {
    for (const char* routing : {"hash", "round_robin", "broadcast", "range"}) {
      wanted.insert(wanted.end(), {kind + routing + "(", kind + routing + ":merging("});
    }
  }
  for (const std::string_view kind : std::span(join_kind_names).subspan(1)) wanted.emplace_back(kind);
  for (const std::string& part : wanted) EXPECT_NE(shapes.find(part), std::string::npos) << part;
}

TEST(RandomPlans, SurviveBeingSavedAndLoaded) {
  for_each_random_plan(8, [](const Plan& plan) {
    const std::string saved = plan_to_json(plan);
    const Plan loaded = plan_from_json(saved, small_tables());
    EXPECT_EQ(plan_to_json(loaded), saved);
    EXPECT_EQ(outline_of(loaded), outline_of(plan));
  });
}

TEST(RandomPlans, DependOnTheDrawsAlone) {
  const auto saved = [](std::uint32_t seed) {
    return plan_to_json(random_plan(small_tables(), varied_queries[0], forced_at_dop(4), seed));
  };
  std::set<std::string> plans;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(saved(seed), saved(seed));
    plans.insert(saved(seed));
  }
  EXPECT_EQ(plans.size(), 20);
}

TEST(RandomPlans, AvoidCrossProductsAndRescansOfLargeTables) {
  for (std::uint32_t seed = 0; seed < seeds_per_query; ++seed) {
    const Plan plan = random_plan(article_tables(),
                                  "SELECT count(*) FROM products p, orders o, transactions t "
                                  "WHERE p.id = t.product AND o.id = t.quantity",
                                  forced_at_dop(4), seed);
    for_each_node(plan.root, [&](const PlanNode& node) {
      const Join* join = as_join(node);
      if (!join || !join->keys.empty()) return;
      const auto* inner = std::get_if<Scan>(&node.inputs[1].operation);
      EXPECT_TRUE(inner && inner->seek) << outline_of(plan);
    });
  }
}

}  // namespace
}  // namespace reweave::engine
