#include "engine/parallel/producer.h"

#include <algorithm>

namespace reweave::engine {

Producer::Producer(const Exchange& exchange, Channel& channel, std::uint32_t worker, std::uint32_t packet_rows)
    : channel_(channel),
      worker_(worker),
      packet_rows_(packet_rows),
      broadcasts_(exchange.routing == Routing::broadcast),
      router_(exchange, worker, channel.shape().consumers.size),
      filling_(broadcasts_ ? 1 : channel.shape().consumers.size) {}

void Producer::push(Batch batch) {
  if (channel_.shape().on_demand) {
    for (std::uint32_t row = 0; row < batch.rows; ++row) channel_.send_on_demand(worker_, batch.slice(row, 1));
    return;
  }
  if (filling_.size() == 1) {
    pack_all(0, std::move(batch));
  } else {
    router_.route(batch);
    for (std::uint32_t outlet = 0; outlet < filling_.size(); ++outlet)
      pack_some(outlet, batch, router_.rows_for(outlet));
  }
  offer_early_flush();
}

void Producer::pack_all(std::uint32_t outlet, Batch batch) {
  BatchBuilder& packet = filling_[outlet];
  if (packet.rows() == 0 && batch.rows == packet_rows_) {
    send(outlet, std::move(batch));
    return;
  }
  for (std::uint32_t first = 0; first < batch.rows;) {
    const std::uint32_t count = std::min(batch.rows - first, packet_rows_ - packet.rows());
    if (count == packet_rows_) {
      send(outlet, batch.slice(first, count));
    } else {
      packet.append(batch, first, count);
      if (packet.rows() == packet_rows_) send(outlet, packet.take());
    }
    first += count;
  }
}

void Producer::pack_some(std::uint32_t outlet, const Batch& batch, Selection rows) {
  BatchBuilder& packet = filling_[outlet];
  while (!rows.empty()) {
    const std::size_t count = std::min<std::size_t>(rows.size(), packet_rows_ - packet.rows());
    // A batch this large suggests a stream that will fill the packet.
    if (packet.rows() == 0 && batch.rows >= packet_rows_ / 4) packet.reserve(batch, packet_rows_);
    packet.append(batch, rows.first(count));
    if (packet.rows() == packet_rows_) send(outlet, packet.take());
    rows = rows.subspan(count);
  }
}

void Producer::send(std::uint32_t outlet, Batch packet) {
  if (broadcasts_) {
    // The consumers share the packet's columns.
    for (; outlet + 1 < channel_.shape().consumers.size; ++outlet) channel_.send(worker_, outlet, packet);
  }
  channel_.send(worker_, outlet, std::move(packet));
}

void Producer::offer_early_flush() {
  for (std::uint32_t outlet = 0; outlet < filling_.size(); ++outlet) {
    // One answer in four, so that most packets still get the chance to fill.
    if (filling_[outlet].rows() == 0 || sync::choose("early flush", 4) != 3) continue;
    sync::probe("exchange: part-filled packet flushed early");
    send(outlet, filling_[outlet].take());
  }
}

void Producer::flush() {
  for (std::uint32_t outlet = 0; outlet < filling_.size(); ++outlet) {
    if (filling_[outlet].rows() > 0) send(outlet, filling_[outlet].take());
  }
}

}  // namespace reweave::engine
