#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::engine {

/// A value in a plan file, which knows where it lies. Whatever does not fit throws `bad_input` and names that place.
class PlanField {
 public:
  /// Refuses text that is too long or not JSON. What lies too deep is refused when it is reached.
  static PlanField parse(std::string_view text);

  /// The same value, as the start of the places of those inside it.
  PlanField renamed(std::string place) const { return {json_, std::move(place), depth_}; }

  [[noreturn]] void refuse(std::string_view cause) const;

  enum class Kind { null, boolean, integer, real, text, array, object };
  Kind kind() const;

  bool boolean() const;
  std::int64_t integer() const;
  std::uint64_t count() const;
  std::uint32_t position() const;
  double real() const;
  const std::string& text() const;

  /// The place of this text among `words`.
  std::size_t word(std::span<const std::string_view> words) const;

  /// Refuses anything but an object with none but these members.
  void allow_only(std::span<const std::string_view> names) const;
  void allow_only(std::initializer_list<std::string_view> names) const { allow_only({names.begin(), names.size()}); }

  std::optional<PlanField> find(std::string_view name) const;
  PlanField at(std::string_view name) const;
  bool flag(std::string_view name) const;
  std::vector<PlanField> items() const;

  /// `read` of each item of this array.
  template <typename Read>
  auto each(Read read) const {
    std::vector<std::decay_t<std::invoke_result_t<Read, const PlanField&>>> results;
    for (const PlanField& item : items()) results.push_back(std::invoke(read, item));
    return results;
  }

  /// The same for a member, which counts as empty if it is absent.
  template <typename Read>
  auto list(std::string_view name, Read read) const {
    const std::optional<PlanField> member = find(name);
    return member ? member->each(read) : decltype(each(read)){};
  }

  /// `read` of a member, if it is there.
  template <typename Read>
  auto optional(std::string_view name, Read read) const {
    const std::optional<PlanField> member = find(name);
    return member ? std::optional(std::invoke(read, *member)) : std::nullopt;
  }

 private:
  PlanField(std::shared_ptr<const nlohmann::json> json, std::string place, int depth)
      : json_(std::move(json)), place_(std::move(place)), depth_(depth) {}

  /// `step` is the way from this value to `part`.
  PlanField inner(const nlohmann::json& part, std::string_view step) const;
  void expect(bool holds, std::string_view expected) const;

  std::shared_ptr<const nlohmann::json> json_;
  std::string place_;
  int depth_;
};

}  // namespace reweave::engine
