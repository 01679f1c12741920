#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "props/trace/value_json.h"

namespace reweave::props {

/// A part of a trace being read. Whatever is not as asked for throws `BadTrace` with the field's name.
class Field {
 public:
  /// Both outlive the field.
  Field(const Json& json, const char* name) : json_(&json), name_(name) {}

  const Json& json() const { return *json_; }

  Field operator[](const char* member) const;
  /// Nothing if the member is absent or null.
  std::optional<Field> find(const char* member) const;

  std::size_t size() const;
  Field element(std::size_t position) const;

  /// Calls `read` on each element of an array.
  template <class Read>
  auto each(Read read) const {
    std::vector<std::invoke_result_t<Read, Field>> results;
    results.reserve(size());
    for (const Json& element : *json_) results.push_back(std::invoke(read, Field(element, name_)));
    return results;
  }

  bool flag() const;
  std::string text() const;
  Row row() const;
  std::int64_t integer() const;
  std::uint64_t count() const;
  /// A count that is at most `most`.
  std::uint32_t up_to(std::uint64_t most = std::numeric_limits<std::uint32_t>::max()) const;

  /// The enumerator whose name, in `names`, the field holds.
  template <class Enum>
  Enum named(std::span<const std::string_view> names) const {
    const auto found = std::find(names.begin(), names.end(), text());
    if (found == names.end()) refuse("holds an unknown name");
    return static_cast<Enum>(found - names.begin());
  }

  [[noreturn]] void refuse(std::string_view complaint) const;

 private:
  const Json* json_;
  const char* name_;
};

/// The reverses of `Field::text`, `Field::named` and `Field::each`.
inline Json json_of_text(const std::string& text) { return json_of(Value(text)); }

template <class Enum>
Json json_of_name(Enum value, std::span<const std::string_view> names) {
  return names[static_cast<std::size_t>(value)];
}

template <class Range, class Write>
Json json_of_each(const Range& range, Write write) {
  Json array = Json::array();
  for (const auto& element : range) array.push_back(write(element));
  return array;
}

}  // namespace reweave::props
