#include "engine/parallel/consumer.h"

#include <algorithm>
#include <utility>

#include "engine/operators/sort/merge.h"

namespace reweave::engine {
namespace {

class Consumer : public Operator {
 public:
  Consumer(RunningBranch& producers, std::uint32_t worker) : producers_(producers), worker_(worker) {}

  void open() final { producers_.open_for(worker_); }

  std::optional<Batch> next() final {
    std::optional<Batch> batch = next_rows();
    // At the end of the stream every producer has exited, and there is nothing left to close.
    done_ = !batch;
    return batch;
  }

  void close() final {
    if (!std::exchange(done_, true)) producers_.close_for(worker_);
  }

 protected:
  std::optional<Batch> receive(std::optional<std::uint32_t> producer) {
    return producers_.channel().receive(worker_, producer);
  }

 private:
  virtual std::optional<Batch> next_rows() = 0;

  RunningBranch& producers_;
  std::uint32_t worker_;
  bool done_ = false;
};

/// Takes packets as they come, and cuts those that are larger than a batch.
class PlainConsumer final : public Consumer {
 public:
  PlainConsumer(RunningBranch& producers, std::uint32_t worker, std::uint32_t batch_rows)
      : Consumer(producers, worker), batch_rows_(batch_rows) {}

 private:
  std::optional<Batch> next_rows() override {
    if (!packet_) {
      packet_ = receive(std::nullopt);
      rows_read_ = 0;
      if (!packet_ || packet_->rows <= batch_rows_) return std::exchange(packet_, std::nullopt);
    }
    Batch batch = packet_->slice(rows_read_, std::min(batch_rows_, packet_->rows - rows_read_));
    rows_read_ += batch.rows;
    if (rows_read_ == packet_->rows) packet_.reset();
    return batch;
  }

  std::uint32_t batch_rows_;
  std::optional<Batch> packet_;
  std::uint32_t rows_read_ = 0;
};

/// Needs a row from every producer that has not finished before it can output any. That is what lets exchanges stall.
class MergingConsumer final : public Consumer {
 public:
  MergingConsumer(const Exchange& exchange, RunningBranch& producers, std::uint32_t worker, std::uint32_t batch_rows)
      : Consumer(producers, worker),
        merge_(producers.channel().shape().producers.size, exchange.order, batch_rows,
               [this](std::uint32_t producer) { return receive(producer); }) {}

 private:
  std::optional<Batch> next_rows() override { return merge_.next(); }

  Merge merge_;
};

}  // namespace

OperatorPtr make_consumer(const Exchange& exchange, RunningBranch& producers, std::uint32_t worker,
                          std::uint32_t batch_rows) {
  // A single lane keeps its order by itself.
  if (exchange.order.empty() || producers.channel().shape().producers.size == 1) {
    return std::make_unique<PlainConsumer>(producers, worker, batch_rows);
  }
  return std::make_unique<MergingConsumer>(exchange, producers, worker, batch_rows);
}

}  // namespace reweave::engine
