#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "fuzz/targets/target.h"
#include "props/io/files.h"

namespace reweave::fuzz {
namespace {

struct NamedTarget {
  std::string name;
  const Target* target;
};

class FuzzTarget : public testing::TestWithParam<NamedTarget> {
 protected:
  static std::vector<Bytes> committed_corpus() {
    std::set<Bytes> inputs;
    for (const auto& entry : std::filesystem::directory_iterator("fuzz/corpus/" + GetParam().name)) {
      const std::string text = props::read_file(entry.path(), props::max_trace_bytes);
      inputs.emplace(text.begin(), text.end());
    }
    return {std::from_range, inputs};
  }

  /// Returns whether the input was a case.
  bool expect_no_failure(Input input) {
    const auto report = GetParam().target->check(input, [&](std::optional<std::string> plan) -> props::Harness& {
      return harness_.emplace(props::HarnessOptions{.schedules = 4, .plan = std::move(plan), .shrink = false});
    });
    if (report && report->finding) ADD_FAILURE() << report->finding->sql << "\n" << report->finding->failure->message;
    return report.has_value();
  }

 private:
  std::optional<props::Harness> harness_;
};

TEST_P(FuzzTarget, PassesItsCommittedCorpus) {
  const std::vector<Bytes> corpus = committed_corpus();
  ASSERT_FALSE(corpus.empty());
  for (const Bytes& input : corpus) EXPECT_TRUE(expect_no_failure(input)) << as_text(input);
}

TEST_P(FuzzTarget, MutatesItsCorpusIntoNewCases) {
  const std::vector<Bytes> corpus = committed_corpus();
  props::Choices random = props::Choices::from_seed(1);
  std::set<Bytes> cases;
  for (int turn = 0; turn < 150; ++turn) {
    const Bytes input = random.pick(corpus);
    const Bytes other = turn % 4 == 0 ? random.pick(corpus) : Bytes();
    const std::optional<Bytes> mutated = GetParam().target->mutate(input, other, random);
    if (mutated && *mutated != input && expect_no_failure(*mutated)) cases.insert(*mutated);
  }
  EXPECT_GE(cases.size(), 10);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, FuzzTarget,
                         testing::Values(NamedTarget{"plans", &plans_target}, NamedTarget{"graphs", &graphs_target},
                                         NamedTarget{"sql", &sql_target}, NamedTarget{"traces", &traces_target}),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace reweave::fuzz
