#include "engine/data/hash.h"
#include "props/harness/checkers/invariants.h"
#include "tests/props/harness/support.h"

namespace reweave::props {
namespace {

using engine::EventKind;
using engine::TaskId;
using testing::HasSubstr;

/// Tells the checkers of things that a right engine would not do.
class Checkers : public testing::Test {
 protected:
  Checkers() { invariants.start_run(); }

  void event(TaskId task, const engine::Event& what) { invariants.on_event(task, what); }
  void end(TaskId task, engine::NodeId node) { invariants.on_end(task, planned.prepared.node(node)); }

  void output(TaskId task, engine::NodeId node, const std::vector<std::pair<std::int64_t, std::int64_t>>& rows) {
    engine::VectorBuilder ids(engine::Type::integer);
    engine::VectorBuilder keys(engine::Type::integer);
    for (const auto& [id, key] : rows) {
      ids.append(engine::Datum::of_integer(id));
      keys.append(engine::Datum::of_integer(key));
    }
    const auto count = static_cast<std::uint32_t>(rows.size());
    invariants.on_batch(task, planned.prepared.node(node), {{ids.take(), keys.take()}, count});
  }

  /// The kind and the message of the violation, or nothing.
  std::string verdict(Ending ending = Ending::clean, std::int32_t open_files = 0) {
    const Failure* failure = invariants.finish_run(ending, open_files);
    return failure == nullptr ? "" : std::string(name_of(failure->kind)) + ": " + failure->message;
  }

  static std::uint32_t owner_of(std::int64_t id) { return engine::thread_of_hash(engine::hash_integer(id), 2); }

  static constexpr TaskId upper{1, 0};
  static constexpr TaskId upper_sibling{1, 1};
  static constexpr TaskId lower{2, 0};
  static constexpr TaskId lower_sibling{2, 1};

  Subject subject{skewed_case({"memory_limit=8KB"})};
  Planned planned = subject.load_plan(subject.settings(), merging_plan);
  Invariants invariants{planned.prepared};
};

TEST_F(Checkers, SeeAPageGrantedTwice) {
  event(lower, {EventKind::grant, scan_node, 0, 3});
  event(lower_sibling, {EventKind::grant, scan_node, 2, 4});
  EXPECT_EQ(verdict(),
            "page_grants: a page was granted twice\nat Clustered Index Scan (node 3): page 2 went to branch 2 worker 0 "
            "and to branch 2 worker 1");
}

TEST_F(Checkers, SeeAPageNeverGranted) {
  event(lower, {EventKind::grant, scan_node, 0, 1});
  event(lower, {EventKind::grant, scan_node, 2, 3});
  EXPECT_EQ(verdict(), "") << "another worker may yet report page 1";
  end(lower, scan_node);
  end(lower_sibling, scan_node);
  EXPECT_THAT(verdict(), HasSubstr("page_grants: a page was never granted"));
}

TEST_F(Checkers, SeeAnEndOfStreamThatComesEarly) {
  end(upper, repartition_node);
  end(lower, sort_node);
  EXPECT_EQ(verdict(Ending::error), "");
  EXPECT_THAT(verdict(), HasSubstr("row_conservation: an exchange lost rows"));
}

TEST_F(Checkers, SeeRowsThatWereNeverSent) {
  output(lower, sort_node, {{1, 1}});
  for (const TaskId task : {lower, lower_sibling}) end(task, sort_node);
  for (const TaskId task : {upper, upper_sibling}) end(task, repartition_node);
  EXPECT_THAT(verdict(), HasSubstr("had 1 rows to send, and sent 0"));
}

TEST_F(Checkers, SeeRowsOutputTwice) {
  event(upper, {EventKind::send, gather_node, 0, 1, 1});
  output(engine::thread_zero, gather_node, {{1, 1}, {1, 1}});
  EXPECT_THAT(verdict(), HasSubstr("row_conservation: an exchange repeated rows"));
}

TEST_F(Checkers, SeeDisorderWithinABatch) {
  output(lower, sort_node, {{1, 2}, {2, 1}});
  EXPECT_THAT(verdict(), HasSubstr("claimed_order"));
}

TEST_F(Checkers, SeeDisorderBetweenBatchesButNotAcrossARescan) {
  output(lower, sort_node, {{1, 5}});
  invariants.on_open(lower, planned.prepared.node(sort_node));
  output(lower, sort_node, {{1, 3}, {2, 3}});
  EXPECT_EQ(verdict(), "");
  output(lower, sort_node, {{1, 2}});
  EXPECT_THAT(verdict(), HasSubstr("claimed_order"));
}

TEST_F(Checkers, SeeARowOnTheWrongThread) {
  output({1, owner_of(7)}, repartition_node, {{7, 0}});
  EXPECT_EQ(verdict(Ending::error), "");
  output({1, 1 - owner_of(7)}, repartition_node, {{7, 0}});
  EXPECT_THAT(verdict(Ending::error), HasSubstr("claimed_partitioning"));
}

TEST_F(Checkers, SeeAFullLaneTakeAnotherPacket) {
  event(lower, {EventKind::send, repartition_node, 1, 2, 1});
  event(upper_sibling, {EventKind::receive, repartition_node, 0, 2, 0});
  event(lower, {EventKind::send, repartition_node, 1, 2, 1});
  EXPECT_EQ(verdict(), "");
  // The engine's own count is not believed.
  event(lower, {EventKind::send, repartition_node, 1, 2, 1});
  EXPECT_THAT(verdict(), HasSubstr("buffer_bound: a lane holds more packets than it may"));
}

TEST_F(Checkers, AllowAnOverflowOnlyInAStall) {
  event(lower, {EventKind::resume, repartition_node});
  event(engine::thread_zero, {EventKind::wait, gather_node});
  event(lower, {EventKind::send, repartition_node, 1, 2, 1});
  event(lower, {EventKind::overflow, repartition_node, 1});
  event(lower, {EventKind::send, repartition_node, 1, 2, 2});
  EXPECT_EQ(verdict(), "");
  event(engine::thread_zero, {EventKind::resume, gather_node});
  event(lower, {EventKind::overflow, repartition_node, 1});
  EXPECT_THAT(verdict(), HasSubstr("buffer_bound: a lane overflowed without a stall"));
}

TEST_F(Checkers, SeeAPacketThatIsTooLarge) {
  event(lower, {EventKind::send, repartition_node, 1, 3, 1});
  EXPECT_THAT(verdict(), HasSubstr("buffer_bound: a packet"));
}

TEST_F(Checkers, SeeABatchThatIsTooLarge) {
  output(lower, scan_node, {{1, 1}, {2, 1}, {3, 1}});
  EXPECT_THAT(verdict(), HasSubstr("buffer_bound: a batch"));
}

TEST_F(Checkers, SeeMemoryFarPastAShare) {
  invariants.on_memory(lower, sort_node, planned.prepared.memory_share(2) + 1000);
  EXPECT_EQ(verdict(Ending::abandoned), "");
  invariants.on_memory(lower, sort_node, 100'000);
  EXPECT_THAT(verdict(Ending::abandoned), HasSubstr("memory_bound"));
}

TEST_F(Checkers, SeeMemoryLeftBehind) {
  invariants.on_memory(lower, sort_node, 1);
  EXPECT_THAT(verdict(Ending::error), HasSubstr("left_behind: an operator kept memory"));
}

TEST_F(Checkers, SeeAFileLeftBehind) { EXPECT_THAT(verdict(Ending::clean, 1), HasSubstr("left_behind: a spill file")); }

TEST_F(Checkers, SeeATaskLeftBehind) {
  event(lower, {EventKind::start, repartition_node, 0});
  EXPECT_THAT(verdict(), HasSubstr("left_behind: a task had not exited"));
}

class StopCheckers : public Checkers {
 protected:
  void scan_batches(int count) {
    for (int batch = 0; batch < count; ++batch) output(lower, scan_node, {{1, 1}, {1, 1}});
  }

  void expect_only_some_batches_after(const std::function<void()>& telling) {
    scan_batches(100);
    telling();
    scan_batches(33);
    EXPECT_EQ(verdict(Ending::abandoned), "");
    scan_batches(33);
    EXPECT_THAT(verdict(Ending::abandoned), HasSubstr("left_behind: a task went on working"));
  }
};

TEST_F(StopCheckers, SeeATaskThatIgnoresACancel) {
  expect_only_some_batches_after([&] { invariants.on_cancel(); });
}

TEST_F(StopCheckers, SeeAProducerThatIgnoresItsLastConsumersClose) {
  expect_only_some_batches_after([&] {
    event(upper, {EventKind::wait, repartition_node, static_cast<std::int64_t>(engine::WaitKind::exit), -1});
  });
}

TEST_F(Checkers, SeeAThreadOutsideTheReservation) {
  event(lower, {EventKind::start, repartition_node, planned.prepared.reserved_threads()});
  EXPECT_THAT(verdict(), HasSubstr("thread_bound: a task runs outside"));
}

TEST_F(Checkers, LetAThreadBeReusedButNotShared) {
  event(lower, {EventKind::start, repartition_node, 0});
  event(lower, {EventKind::exit, repartition_node});
  event(upper, {EventKind::start, gather_node, 0});
  EXPECT_EQ(verdict(Ending::abandoned), "");
  event(upper_sibling, {EventKind::start, gather_node, 0});
  EXPECT_THAT(verdict(), HasSubstr("thread_bound: two tasks run on one thread"));
}

TEST_F(Checkers, ForgetTheLastRun) {
  event(lower, {EventKind::grant, scan_node, 0, 3});
  event(lower, {EventKind::send, repartition_node, 1, 3, 1});
  invariants.start_run();
  event(lower, {EventKind::grant, scan_node, 0, 3});
  event(lower, {EventKind::send, repartition_node, 1, 2, 1});
  EXPECT_EQ(verdict(), "");
}

}  // namespace
}  // namespace reweave::props
