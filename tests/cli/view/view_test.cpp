#include "cli/view/view.h"

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/browser/samples/samples.h"

namespace reweave::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// As a browser finds it: up to the first end of a script.
json data_in(const std::string& page) {
  const std::string_view opening = R"(id="data">)";
  const std::size_t begin = page.find(opening) + opening.size();
  return json::parse(page.substr(begin, page.find("</script", begin) - begin));
}

TEST(TracePage, KeepsMarkupAsText) {
  const std::string page = to_trace_page(samples::record(samples::markup_case()), samples::markup);
  EXPECT_THAT(page, Not(testing::ContainsRegex("<b id=|<!--")));
  EXPECT_EQ(data_in(page)["summary"]["tables"][0]["name"], samples::markup);
  EXPECT_EQ(data_in(page)["summary"]["tables"][0]["rows"]["count"], 3);
}

TEST(TracePage, NeverCallsAnUncheckedRunAPass) {
  props::Trace trace = samples::record(samples::grouped_count(6, 3, 2));
  EXPECT_EQ(data_in(to_trace_page(trace, ""))["summary"]["label"], "recorded");
  trace.verdict = props::Verdict::pass;
  EXPECT_EQ(data_in(to_trace_page(trace, ""))["summary"]["sentence"],
            "The query returned 3 rows and passed every check.");
}

TEST(TracePage, ShowsAFailureOfPlanningWithoutAPlan) {
  const props::Trace trace{.sql = "SELECT 1",
                           .failure = make_failure(props::FailureKind::internal_error, "no plan\nat all")};
  const json data = data_in(to_trace_page(trace, ""));
  EXPECT_EQ(data["summary"]["sentence"], "No plan.");
  EXPECT_EQ(data["summary"]["detail"], "at all");
  EXPECT_FALSE(data.contains("plan"));
}

TEST(TracePage, CallsWaitsACycleOnlyIfTheyFormOne) {
  props::Trace trace = samples::deadlock();
  EXPECT_EQ(data_in(to_trace_page(trace, ""))["plan"]["deadlock"]["isCycle"], true);
  trace.failure->waits.pop_back();
  const json deadlock = data_in(to_trace_page(trace, ""))["plan"]["deadlock"];
  EXPECT_EQ(deadlock["isCycle"], false);
  EXPECT_EQ(deadlock["waits"].size(), trace.failure->waits.size());
}

TEST(Perfetto, NamesEachThreadAndJoinsEachSendToALaterReceive) {
  const json file = json::parse(to_perfetto(samples::record(samples::grouped_count(12, 4, 2)), ""));
  std::vector<std::string> threads;
  std::map<int, double> sent_at;
  std::size_t received = 0;
  for (const json& event : file["traceEvents"]) {
    if (event["name"] == "thread_name") threads.push_back(event["args"]["name"]);
    if (event.contains("flow_out")) sent_at[event["bind_id"]] = event["ts"];
    if (!event.contains("flow_in")) continue;
    EXPECT_LT(sent_at.at(event["bind_id"]), event["ts"].get<double>());
    ++received;
  }
  EXPECT_THAT(threads, testing::ElementsAre("thread zero", "branch 1 worker 0", "branch 1 worker 1",
                                            "branch 2 worker 0", "branch 2 worker 1"));
  EXPECT_GE(received, 8U);
  EXPECT_EQ(received, sent_at.size());
}

TEST(Perfetto, KeepsMarkupAsText) {
  const json file = json::parse(to_perfetto(samples::record(samples::markup_case()), ""));
  std::vector<std::string> names;
  for (const json& event : file["traceEvents"]) names.push_back(event["name"]);
  EXPECT_THAT(names, testing::Contains(HasSubstr(std::string(samples::markup))));
}

}  // namespace
}  // namespace reweave::cli
