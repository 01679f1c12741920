#include "props/trace/value_json.h"

#include <boost/algorithm/hex.hpp>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace reweave::props {
namespace {

struct ValueEncoder {
  Json operator()(Null) const { return nullptr; }
  Json operator()(std::int64_t integer) const { return integer; }
  Json operator()(double real) const {
    return std::isinf(real) ? tagged("real", real > 0 ? "inf" : "-inf") : Json(real);
  }
  Json operator()(const std::string& text) const {
    return is_utf8(text) ? Json(text) : tagged("text", boost::algorithm::hex_lower(text));
  }
  Json operator()(const Blob& blob) const { return tagged("blob", boost::algorithm::hex_lower(blob.bytes)); }

  static Json tagged(const char* tag, std::string text) {
    Json object;
    object[tag] = std::move(text);
    return object;
  }
};

Value decode_tagged(const std::string& tag, const std::string& text) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (tag == "real" && (text == "inf" || text == "-inf")) return text == "inf" ? infinity : -infinity;
  try {
    if (tag == "blob") return Blob{boost::algorithm::unhex(text)};
    if (tag == "text") return boost::algorithm::unhex(text);
  } catch (const boost::algorithm::hex_decode_error&) {
    throw std::invalid_argument("a value's bytes are not hexadecimal");
  }
  throw std::invalid_argument("a value has an unknown tag");
}

}  // namespace

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete) return false;
  }
  return true;
}

Json json_of(const Value& value) { return std::visit(ValueEncoder{}, value); }

Json json_of_row(const Row& row) {
  Json array = Json::array();
  for (const Value& value : row) array.push_back(json_of(value));
  return array;
}

Json json_of_rows(std::span<const Row> rows) {
  Json array = Json::array();
  for (const Row& row : rows) array.push_back(json_of_row(row));
  return array;
}

Value value_from_json(const Json& json) {
  if (json.is_null()) return Null{};
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX) {
    throw std::invalid_argument("an integer does not fit 64 bits");
  }
  if (json.is_number()) return json.get<std::int64_t>();
  if (json.is_object() && json.size() == 1 && json.front().is_string()) {
    return decode_tagged(json.begin().key(), json.front().get<std::string>());
  }
  throw std::invalid_argument("a value is neither null, a number, text nor tagged");
}

Row row_from_json(const Json& json) {
  if (!json.is_array()) throw std::invalid_argument("a row is not an array");
  Row row;
  row.reserve(json.size());
  for (const Json& value : json) row.push_back(value_from_json(value));
  return row;
}

std::string to_json_text(const Row& row) { return json_of_row(row).dump(); }

}  // namespace reweave::props
