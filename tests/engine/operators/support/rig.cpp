#include "tests/engine/operators/support/rig.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/data/error.h"

namespace reweave::engine::test {

class Rig::Source final : public Operator {
 public:
  Source(Rig& rig, NodeId id) : rig_(rig), id_(id) {}

  void open() override {
    EXPECT_FALSE(index_) << "opened while open";
    rig_.log("open", id_);
    ++rig_.open_sources_;
    index_ = 0;
    has_ended_ = false;
  }

  std::optional<Batch> next() override {
    ensure(index_ && !has_ended_, "an input is read only while it is open, and not past its end");
    rig_.log("next", id_);
    std::optional<Batch> batch = rig_.sources_.at(id_)((*index_)++);
    has_ended_ = !batch;
    return batch;
  }

  void close() override {
    rig_.log("close", id_);
    if (std::exchange(index_, std::nullopt)) --rig_.open_sources_;
  }

 private:
  Rig& rig_;
  NodeId id_;
  std::optional<std::size_t> index_;
  bool has_ended_ = false;
};

/// Lies outside the heap, which some tests measure.
class Rig::File final : public SpillFile {
 public:
  explicit File(Rig& rig) : rig_(rig), descriptor_(memfd_create("spill", 0)) {
    rig_.most_open_files_ = std::max(rig_.most_open_files_, ++rig_.open_files_);
  }

  ~File() override {
    ::close(descriptor_);
    --rig_.open_files_;
  }

  std::uint64_t append(std::string_view bytes) override {
    check(write(descriptor_, bytes.data(), bytes.size()), bytes.size());
    return std::exchange(size_, size_ + bytes.size());
  }

  std::string read(std::uint64_t offset, std::size_t size) override {
    std::string bytes(size, '\0');
    check(pread(descriptor_, bytes.data(), size, static_cast<off_t>(offset)), size);
    return bytes;
  }

 private:
  void check(ssize_t done, std::size_t wanted) {
    if (rig_.file_calls_++ == rig_.failing_file_call_ || std::cmp_not_equal(done, wanted)) {
      throw Error(ErrorKind::io, "the spill file failed");
    }
  }

  Rig& rig_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

Rig::Rig(std::uint32_t batch_rows, std::uint64_t share) : settings_{.batch_rows = batch_rows}, share_(share) {}

Rig Rig::with_random_sizes(Dice& dice) {
  const auto batch_rows = dice.one_of<std::uint32_t>({1, 2, 3, 7, 50, 2048});
  return Rig(batch_rows, dice.one_of<std::uint64_t>({1, 300, 3000, UINT32_MAX, UINT32_MAX}));
}

PlanNode Rig::source(const Sample& table, Dice& dice) {
  return source(table.types, [batches = cut_into_batches(table, settings_.batch_rows, dice)](std::size_t index) {
    return index < batches.size() ? std::optional(batches[index]) : std::nullopt;
  });
}

PlanNode Rig::source(const std::vector<Type>& types, BatchAt batch_at) {
  sources_[next_id_] = std::move(batch_at);
  return node(Exchange(), {}, types);
}

PlanNode Rig::node(Operation operation, std::vector<PlanNode> inputs, const std::vector<Type>& types) {
  PlanNode made{.id = next_id_++, .operation = std::move(operation), .inputs = std::move(inputs)};
  for (const Type type : types) made.columns.push_back({.type = type});
  return made;
}

OperatorPtr Rig::instantiate(const PlanNode& node) {
  if (sources_.contains(node.id)) return std::make_unique<Source>(*this, node.id);
  return make_operator(node, *this);
}

void Rig::drain(Operator& root, const std::function<bool(const Batch&)>& take) {
  try {
    root.open();
    for (std::optional<Batch> batch = root.next(); batch; batch = root.next()) {
      ensure(batch->rows >= 1 && batch->rows <= settings_.batch_rows, "a batch has from 1 to batch_rows rows");
      if (!take(*batch)) break;
    }
  } catch (const Error&) {
    root.close();
    expect_all_given_back();
    throw;
  }
  root.close();
  expect_all_given_back();
}

Rows Rig::run(const PlanNode& plan) {
  const OperatorPtr root = instantiate(plan);
  const auto all_rows = [&] {
    // Batches must stay valid after their operator is closed.
    std::vector<Batch> batches;
    drain(*root, [&](const Batch& batch) {
      batches.push_back(batch);
      return true;
    });
    return rows_of(batches, types_of(plan));
  };
  Rows rows = all_rows();
  drain(*root, [](const Batch& /*batch*/) { return false; });
  root->close();
  EXPECT_TRUE(all_rows() == rows) << "a rescan gave other rows";
  return rows;
}

void Rig::expect_all_given_back() const {
  EXPECT_EQ(open_sources_, 0U);
  EXPECT_EQ(open_files_, 0U);
  for (const auto& [node, bytes] : held_) EXPECT_EQ(bytes, 0U) << "held by node " << node;
}

void Rig::log(const char* event, NodeId node) {
  constexpr std::size_t longest_log = 1000;
  if (events_.size() < longest_log) events_ += (events_.empty() ? "" : ", ") + (event + (' ' + std::to_string(node)));
}

std::string Rig::events() const { return events_; }

void Rig::report_build(NodeId join, std::shared_ptr<const Bitmap> bitmap) {
  log("report", join);
  bitmaps_[join] = std::move(bitmap);
}

std::unique_ptr<SpillFile> Rig::create_spill_file(NodeId /*node*/) { return std::make_unique<File>(*this); }

std::set<std::string> for_random_cases(int cases, const std::function<void(Dice&, Rig&)>& check) {
  std::set<std::string> probes;
  for (int seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    Rig rig = Rig::with_random_sizes(dice);
    EXPECT_NO_THROW(check(dice, rig));
    probes.insert(rig.probes().begin(), rig.probes().end());
  }
  return probes;
}

}  // namespace reweave::engine::test
