#include "engine/import/functions/result_cache.h"

#include <array>
#include <bit>
#include <cstdint>

namespace reweave::engine {
namespace {

template <typename Word>
void append_bits(std::string& key, Word word) {
  key.append(std::bit_cast<std::array<char, sizeof(Word)>>(word).data(), sizeof(Word));
}

/// Returns whether it fitted.
bool append_argument(std::string& key, const Datum& argument) {
  key += static_cast<char>(argument.kind());
  if (argument.kind() == Datum::Kind::integer) append_bits(key, argument.integer());
  if (argument.kind() == Datum::Kind::real) append_bits(key, argument.real());
  const std::string_view bytes = argument.has_bytes() ? argument.bytes() : "";
  if (key.size() + bytes.size() > ResultCache::longest_entry) return false;
  key.append(1, static_cast<char>(bytes.size())).append(bytes);
  return true;
}

}  // namespace

const Value* ResultCache::find(const void* formula, std::span<const Datum> arguments) {
  key_.clear();
  if (lookups_to_skip_ > 0) {
    --lookups_to_skip_;
    return nullptr;
  }
  append_bits(key_, reinterpret_cast<std::uintptr_t>(formula));
  for (const Datum& argument : arguments) {
    if (append_argument(key_, argument)) continue;
    key_.clear();
    return nullptr;
  }
  const auto found = results_.find(key_);
  if (found == results_.end()) return nullptr;
  ++hits_;
  return &found->second;
}

void ResultCache::add(const Value& result) {
  if (key_.empty() || (result.datum().has_bytes() && result.datum().bytes().size() > longest_entry)) return;
  if (results_.size() == capacity_) {
    if (hits_ < capacity_ / 2) lookups_to_skip_ = capacity_ * rest_factor;
    results_.clear();
    hits_ = 0;
  }
  results_.emplace(key_, result);
}

}  // namespace reweave::engine
