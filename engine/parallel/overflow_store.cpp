#include "engine/parallel/overflow_store.h"

#include <reweave/sync.h>

#include "engine/data/bytes.h"

namespace reweave::engine {

Packet OverflowStore::keep(Batch rows) {
  const std::size_t bytes = sizeof(Packet) + rows.columns.size() * sizeof(Vector) + rows.footprint();
  if (bytes <= memory_left_) {
    sync::probe("exchange: overflow to memory");
    memory_left_ -= bytes;
    return HeldPacket{std::move(rows), bytes};
  }
  sync::probe("exchange: overflow to a file");
  if (!file_) file_ = create_file_();
  std::string serialized;
  serialize(rows, serialized);
  return SpilledPacket{file_->append(serialized), serialized.size()};
}

Batch OverflowStore::unpack(Packet packet) {
  if (auto* rows = std::get_if<Batch>(&packet)) return std::move(*rows);
  discard(packet);
  if (auto* held = std::get_if<HeldPacket>(&packet)) return std::move(held->rows);
  const auto& spilled = std::get<SpilledPacket>(packet);
  const std::string serialized = file_->read(spilled.offset, spilled.bytes);
  std::string_view unread = serialized;
  return deserialize(unread);
}

void OverflowStore::discard(const Packet& packet) {
  if (const auto* held = std::get_if<HeldPacket>(&packet)) memory_left_ += held->bytes;
}

}  // namespace reweave::engine
