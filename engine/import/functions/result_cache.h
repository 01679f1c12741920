#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>

#include "engine/data/value.h"

namespace reweave::engine {

/// Remembers short results by their formula and arguments, so that a column of few values costs one call for each.
/// When it is full it starts afresh, and if few lookups had found anything it first rests.
class ResultCache {
 public:
  /// The lookups that a rest skips, for each result that it can hold.
  static constexpr std::size_t rest_factor = 32;
  static constexpr std::size_t longest_entry = 128;

  /// The default holds the days of forty years.
  explicit ResultCache(std::size_t capacity = 16'384) : capacity_(capacity) {}

  /// Null if it is not known. `formula` is any address that stands for one formula alone.
  const Value* find(const void* formula, std::span<const Datum> arguments);

  /// Offers the result that the latest `find` lacked.
  void add(const Value& result);

 private:
  std::size_t capacity_;
  std::unordered_map<std::string, Value> results_;
  /// That of the latest `find`, or empty if its result is not wanted.
  std::string key_;
  std::size_t hits_ = 0;
  std::size_t lookups_to_skip_ = 0;
};

}  // namespace reweave::engine
