#pragma once

#include <reweave/sim/schedule.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

namespace reweave::sim {

/// A set of tasks, in which every operation takes constant time. The first 64 tasks are the bits of one word, so that a
/// lock can stop or free all its contenders at once. The order is arbitrary, but the same for the same history.
class TaskSet {
 public:
  static constexpr TaskId word_bits = 64;

  class Iterator {
   public:
    using value_type = TaskId;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(std::uint64_t word, const TaskId* rest) : word_(word), rest_(rest) {}

    TaskId operator*() const { return word_ != 0 ? static_cast<TaskId>(std::countr_zero(word_)) : *rest_; }
    Iterator& operator++() {
      word_ != 0 ? void(word_ &= word_ - 1) : void(++rest_);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    std::uint64_t word_ = 0;
    const TaskId* rest_ = nullptr;
  };

  Iterator begin() const { return {word_, rest_.data()}; }
  Iterator end() const { return {0, rest_.data() + rest_.size()}; }
  TaskId front() const { return *begin(); }

  bool empty() const { return word_ == 0 && rest_.empty(); }

  bool is_just(TaskId task) const { return task < word_bits && word_ == std::uint64_t{1} << task && rest_.empty(); }
  std::size_t size() const {
    std::size_t count = rest_.size();
    for (std::uint64_t word = word_; word != 0; word >>= 16U)
      count += counts[word & 0xffU] + counts[word >> 8U & 0xffU];
    return count;
  }

  bool contains(TaskId task) const {
    if (task < word_bits) [[likely]]
      return (word_ >> task & 1U) != 0;
    return task < slots_.size() && slots_[task] != absent;
  }

  TaskId operator[](std::size_t index) const {
    // Two bytes a turn, with no branch between them: a random index would defeat its prediction.
    for (TaskId shift = 0; shift < word_bits; shift += 16) {
      const std::size_t low = counts[word_ >> shift & 0xffU];
      const std::size_t both = low + counts[word_ >> shift >> 8U & 0xffU];
      if (index < both) {
        const TaskId high = -static_cast<TaskId>(index >= low);
        shift += high & 8U;
        return shift + nth_bit[word_ >> shift & 0xffU][index - (low & high)];
      }
      index -= both;
    }
    return rest_[index];
  }

  void insert(TaskId task) {
    if (task < word_bits) [[likely]]
      return insert_word(std::uint64_t{1} << task);
    if (task >= slots_.size()) slots_.resize(task + 1, absent);
    if (slots_[task] != absent) return;
    slots_[task] = static_cast<std::uint32_t>(rest_.size());
    rest_.push_back(task);
  }

  void erase(TaskId task) {
    if (task < word_bits) [[likely]]
      return erase_word(std::uint64_t{1} << task);
    if (!contains(task)) return;
    rest_[slots_[task]] = rest_.back();
    slots_[rest_.back()] = slots_[task];
    rest_.pop_back();
    slots_[task] = absent;
  }

  void insert_word(std::uint64_t tasks) { word_ |= tasks; }
  void erase_word(std::uint64_t tasks) { word_ &= ~tasks; }

  void clear() {
    word_ = 0;
    rest_.clear();
    slots_.clear();
  }

 private:
  static constexpr std::uint32_t absent = ~0U;

  /// The place of the nth set bit of each byte.
  static constexpr auto nth_bit = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
      for (unsigned rest = byte, nth = 0; rest != 0; rest &= rest - 1) {
        table[byte][nth++] = static_cast<std::uint8_t>(std::countr_zero(rest));
      }
    }
    return table;
  }();

  /// The bits set in each byte. Plain x86-64 has no instruction for it.
  static constexpr auto counts = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) table[byte] = static_cast<std::uint8_t>(std::popcount(byte));
    return table;
  }();

  std::uint64_t word_ = 0;
  std::vector<TaskId> rest_;
  std::vector<std::uint32_t> slots_;  ///< Each later task's place in `rest_`.
};

}  // namespace reweave::sim
