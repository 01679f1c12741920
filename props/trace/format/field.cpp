#include "props/trace/format/field.h"

#include <format>

#include "props/trace/trace.h"

namespace reweave::props {

void Field::refuse(std::string_view complaint) const {
  throw BadTrace(std::format("the trace is damaged: \"{}\" {}", name_, complaint));
}

std::optional<Field> Field::find(const char* member) const {
  if (!json_->is_object()) refuse("is not an object");
  const auto found = json_->find(member);
  if (found == json_->end() || found->is_null()) return std::nullopt;
  return Field(*found, member);
}

Field Field::operator[](const char* member) const {
  const std::optional<Field> found = find(member);
  if (!found) refuse(std::format("has no \"{}\"", member));
  return *found;
}

std::size_t Field::size() const {
  if (!json_->is_array()) refuse("is not an array");
  return json_->size();
}

Field Field::element(std::size_t position) const {
  if (position >= size()) refuse("has too few elements");
  return {(*json_)[position], name_};
}

bool Field::flag() const {
  if (!json_->is_boolean()) refuse("is neither true nor false");
  return json_->get<bool>();
}

std::string Field::text() const {
  try {
    return std::get<std::string>(value_from_json(*json_));
  } catch (const std::exception&) {
    refuse("is not text");
  }
}

Row Field::row() const {
  try {
    return row_from_json(*json_);
  } catch (const std::invalid_argument& error) {
    refuse(std::format("is wrong, since {}", error.what()));
  }
}

std::int64_t Field::integer() const {
  if (!json_->is_number_integer()) refuse("is not an integer");
  return json_->get<std::int64_t>();
}

std::uint64_t Field::count() const {
  if (!json_->is_number_unsigned()) refuse("is not a count");
  return json_->get<std::uint64_t>();
}

std::uint32_t Field::up_to(std::uint64_t most) const {
  if (count() > most) refuse("is out of range");
  return static_cast<std::uint32_t>(count());
}

}  // namespace reweave::props
