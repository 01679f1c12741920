#include "engine/plan/json/field.h"

#include <nlohmann/json.hpp>

#include <format>

#include "engine/data/error.h"

namespace reweave::engine {
namespace {

constexpr std::size_t most_plan_bytes = std::size_t{64} << 20;
/// An operator or a call takes two levels.
constexpr int most_plan_nesting = 2'000;

[[noreturn]] void refuse_plan_text(std::string_view cause) {
  throw Error(ErrorKind::bad_input, std::format("invalid plan: {}", cause));
}

}  // namespace

PlanField PlanField::parse(std::string_view text) {
  if (text.size() > most_plan_bytes) refuse_plan_text(std::format("it is larger than {} MB", most_plan_bytes >> 20));
  try {
    return {std::make_shared<const nlohmann::json>(nlohmann::json::parse(text)), "the file", 0};
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    refuse_plan_text(std::format("it is not JSON: {}", message.substr(message.find(' ') + 1)));
  }
}

PlanField PlanField::inner(const nlohmann::json& part, std::string_view step) const {
  constexpr std::size_t longest_place = 200;
  if (depth_ == most_plan_nesting) refuse_plan_text(std::format("it nests more than {} deep", most_plan_nesting));
  const std::string start =
      place_.size() > longest_place ? "..." + place_.substr(place_.size() - longest_place) : place_;
  return {{json_, &part}, start + std::string(step), depth_ + 1};
}

void PlanField::refuse(std::string_view cause) const { refuse_plan_text(std::format("{}: {}", place_, cause)); }

void PlanField::expect(bool holds, std::string_view expected) const {
  if (holds) return;
  refuse(std::format("expected {}, but found {}", expected,
                     json_->is_structured() ? std::format("an {}", json_->type_name()) : json_->dump().substr(0, 40)));
}

PlanField::Kind PlanField::kind() const {
  if (json_->is_null()) return Kind::null;
  if (json_->is_boolean()) return Kind::boolean;
  if (json_->is_number()) return json_->is_number_integer() ? Kind::integer : Kind::real;
  if (json_->is_string()) return Kind::text;
  return json_->is_array() ? Kind::array : Kind::object;
}

bool PlanField::boolean() const {
  expect(json_->is_boolean(), "true or false");
  return json_->get<bool>();
}

std::int64_t PlanField::integer() const {
  expect(json_->is_number_unsigned() ? count() <= INT64_MAX : json_->is_number_integer(), "a 64-bit integer");
  return json_->get<std::int64_t>();
}

std::uint64_t PlanField::count() const {
  expect(json_->is_number_unsigned(), "a whole number from 0");
  return json_->get<std::uint64_t>();
}

std::uint32_t PlanField::position() const {
  constexpr std::uint32_t most = 65'535;
  expect(count() <= most, std::format("a number up to {}", most));
  return json_->get<std::uint32_t>();
}

double PlanField::real() const {
  expect(json_->is_number(), "a number");
  return json_->get<double>();
}

const std::string& PlanField::text() const {
  expect(json_->is_string(), "a string");
  return json_->get_ref<const std::string&>();
}

std::size_t PlanField::word(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) expect(false, std::format("one of {:n:}", words));
  return static_cast<std::size_t>(found - words.begin());
}

void PlanField::allow_only(std::span<const std::string_view> names) const {
  expect(json_->is_object(), "an object");
  for (const auto& member : json_->items()) {
    if (std::ranges::contains(names, member.key())) continue;
    refuse(std::format("unknown field \"{}\"; the fields are {:n:}", member.key(), names));
  }
}

std::optional<PlanField> PlanField::find(std::string_view name) const {
  expect(json_->is_object(), "an object");
  const auto found = json_->find(name);
  if (found == json_->end()) return std::nullopt;
  return inner(*found, std::format(", {}", name));
}

PlanField PlanField::at(std::string_view name) const {
  const std::optional<PlanField> member = find(name);
  if (!member) refuse(std::format("the field \"{}\" is missing", name));
  return *member;
}

bool PlanField::flag(std::string_view name) const { return optional(name, &PlanField::boolean).value_or(false); }

std::vector<PlanField> PlanField::items() const {
  expect(json_->is_array(), "an array");
  std::vector<PlanField> found;
  for (const nlohmann::json& item : *json_) found.push_back(inner(item, std::format("[{}]", found.size())));
  return found;
}

}  // namespace reweave::engine
