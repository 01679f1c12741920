#include <nlohmann/json.hpp>

#include "fuzz/targets/target.h"
#include "props/harness/replay.h"

namespace reweave::fuzz {
namespace {

using nlohmann::ordered_json;

std::optional<props::Report> check_trace(Input input, const HarnessSource& /*harness*/) {
  try {
    const props::Trace trace = props::parse_trace(as_text(input), props::Checksum::ignore);
    // A fuzzer must not open whatever path it comes up with.
    if (std::holds_alternative<props::DatabaseFile>(trace.database)) return std::nullopt;
    props::narrate(trace);
    props::replay(trace);
    return props::Report{.tally = {.plans = 1, .schedules = 1}};
  } catch (const props::BadTrace&) {
    return std::nullopt;
  }
}

/// Walks down at random, so that a long array of steps weighs no more than a short field.
ordered_json& pick_part(ordered_json& json, props::Choices& random) {
  if (!json.is_structured() || json.empty() || random.chance(8)) return json;
  return pick_part(*std::next(json.begin(), static_cast<std::ptrdiff_t>(random.below(json.size()))), random);
}

std::optional<Bytes> mutate_trace(Input input, Input other, props::Choices& random) {
  constexpr int deepest = 64;
  const auto parse = [](Input bytes) {
    return ordered_json::parse(
        bytes, [](int depth, auto /*event*/, auto& /*value*/) { return depth < deepest; }, false);
  };
  ordered_json trace = parse(input);
  ordered_json donor = other.empty() ? trace : parse(other);
  if (!trace.is_object() || !donor.is_object() || random.chance(15)) return std::nullopt;

  static const ordered_json extremes = {
      0, 1, 2, 64, 65, -1, 4294967295U, INT64_MAX, 0.5, "", nullptr, true, ordered_json::array()};
  ordered_json& part = pick_part(trace, random);
  if (part.is_structured() && !part.empty()) {
    const auto item = std::next(part.begin(), static_cast<std::ptrdiff_t>(random.below(part.size())));
    part.is_array() && random.chance(50) ? void(part.push_back(ordered_json(*item))) : void(part.erase(item));
  } else if (part.is_number_integer() && random.chance(50)) {
    part = part.get<std::uint64_t>() ^ (std::uint64_t{1} << random.below(3));
  } else {
    part = random.chance(50) ? pick_part(donor, random) : extremes[random.below(extremes.size())];
  }
  const std::string text = trace.dump();
  return Bytes(text.begin(), text.end());
}

}  // namespace

const Target traces_target{check_trace, mutate_trace};

}  // namespace reweave::fuzz
