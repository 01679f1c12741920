#include "engine/showplan/showplan.h"

#include <gmock/gmock.h>

#include <pugixml.hpp>

#include "engine/showplan/labels.h"
#include "tests/browser/samples/samples.h"

namespace reweave::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A case whose cheapest plan has run, and its showplan XML.
class Exported {
 public:
  explicit Exported(const props::Case& sample) : subject_(sample), run_(subject_.plan(subject_.settings())) {
    EXPECT_TRUE(document_.load_string(to_sqlplan(report()).c_str()));
  }

  PlanReport report() const { return {run_.planned.prepared, subject_.sql(), &run_.profile, run_.used_threads}; }

  std::vector<std::string> attributes(const char* xpath) const {
    std::vector<std::string> values;
    for (const pugi::xpath_node& found : document_.select_nodes(xpath)) values.emplace_back(found.attribute().value());
    return values;
  }

  double number(const char* xpath) const { return pugi::xpath_query(xpath).evaluate_number(document_); }

 private:
  props::Subject subject_;
  samples::ProfiledPlan run_;
  pugi::xml_document document_;
};

TEST(Displayable, KeepsTextAndSpellsOutTheRest) {
  EXPECT_EQ(displayable("a <b>\t\n é 漢 😀"), "a <b>\t\n é 漢 😀");
  EXPECT_EQ(displayable(std::string("\0\a\x7f", 3)), R"(\x00\x07\x7f)");
  EXPECT_EQ(displayable("\xff|\xc3|\xc0\x80|\xed\xa0\x80|\xef\xbf\xbf|\xe2\x82"),
            R"(\xff|\xc3|\xc0\x80|\xed\xa0\x80|\xef\xbf\xbf|\xe2\x82)");
}

TEST(Displayable, ShortensBetweenCharacters) {
  EXPECT_EQ(displayable("ééé", 2), "éé…");
  EXPECT_EQ(displayable("ééé", 3), "ééé");
}

TEST(Sqlplan, StatesTheThreadsAndEachExchange) {
  const Exported plan(samples::grouped_count(40, 8, 4));
  EXPECT_THAT(plan.attributes("//ThreadStat/@Branches"), ElementsAre("2"));
  EXPECT_THAT(plan.attributes("//ThreadReservation/@ReservedThreads"), ElementsAre("8"));
  EXPECT_EQ(plan.number("number(//ThreadStat/@UsedThreads)"), *plan.report().used_threads);
  EXPECT_THAT(plan.attributes("//RelOp[Parallelism]/@LogicalOp"), ElementsAre("Gather Streams", "Repartition Streams"));
  EXPECT_THAT(plan.attributes("//Parallelism/@PartitioningType"), ElementsAre("Hash"));
  EXPECT_THAT(plan.attributes("//PartitionColumns//@Column"), ElementsAre(HasSubstr("product")));
  EXPECT_THAT(plan.attributes("//Parallelism/OrderBy//@Ascending"), ElementsAre("true", "true"));
}

TEST(Sqlplan, CountsRowsForEachThread) {
  const Exported plan(samples::grouped_count(40, 8, 4));
  EXPECT_THAT(plan.attributes("//RelOp[IndexScan]/RunTimeInformation//@Thread"), ElementsAre("1", "2", "3", "4"));
  EXPECT_EQ(plan.number("sum(//RelOp[IndexScan]/RunTimeInformation//@ActualRows)"), 40);
  EXPECT_THAT(plan.attributes("//QueryPlan/RelOp/RunTimeInformation//@Thread"), ElementsAre("0"));
  EXPECT_THAT(plan.attributes("//QueryPlan/RelOp/RunTimeInformation//@ActualRows"), ElementsAre("8"));
}

TEST(Sqlplan, WarnsOfASpillOnlyWhereOneHappened) {
  props::Case sample = samples::grouped_count(4000, 4000, 1);
  sample.sql = "SELECT * FROM sales ORDER BY quantity";
  sample.settings = {"dop=1", "batch_rows=100"};
  EXPECT_THAT(Exported(sample).attributes("//RelOp[Warnings]/@PhysicalOp"), IsEmpty());
  sample.settings.emplace_back("memory_limit=16KB");
  const Exported spilled(sample);
  EXPECT_THAT(spilled.attributes("//RelOp[Warnings/SortSpillDetails]/@PhysicalOp"), ElementsAre("Sort"));
  EXPECT_THAT(to_dot(spilled.report()), HasSubstr("spilled"));
}

TEST(Sqlplan, HasNoCountersForAPlanThatHasNotRun) {
  const Exported plan(samples::grouped_count(4, 2, 2));
  const std::string text = to_sqlplan({plan.report().prepared, "SELECT"});
  EXPECT_THAT(text, HasSubstr("ThreadStat"));
  EXPECT_THAT(text, Not(testing::ContainsRegex("UsedThreads|RunTimeInformation")));
}

TEST(Sqlplan, KeepsMarkupAsText) {
  const Exported plan(samples::markup_case());
  EXPECT_THAT(plan.attributes("//Object/@Table"), ElementsAre(samples::markup));
  EXPECT_THAT(plan.attributes("//@StatementText"), ElementsAre(HasSubstr(std::string(samples::markup) + R"(\x01')")));
}

TEST(Dot, HasAClusterForEachBranchAndNamesTheRouting) {
  const std::string text = to_dot(Exported(samples::grouped_count(40, 8, 4)).report());
  for (const char* label : {"thread zero", "branch 1, 4 threads", "branch 2, 4 threads", "hash, merging"}) {
    EXPECT_THAT(text, HasSubstr(std::string("label=\"") + label + '"'));
  }
}

}  // namespace
}  // namespace reweave::engine
