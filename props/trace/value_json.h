#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

#include "props/model/value.h"

// Values as JSON, without loss. NULL, integers, finite reals (always with a point or an exponent) and UTF-8 text are
// plain JSON. The rest are {"real": "inf"}, {"real": "-inf"}, {"blob": "00ff"} and, for invalid UTF-8, {"text": "ff"}.

namespace reweave::props {

bool is_utf8(std::string_view text);

using Json = nlohmann::ordered_json;

Json json_of(const Value& value);
Json json_of_row(const Row& row);
Json json_of_rows(std::span<const Row> rows);

/// These throw `std::invalid_argument` for JSON of any other shape.
Value value_from_json(const Json& json);
Row row_from_json(const Json& json);

/// An array on one line.
std::string to_json_text(const Row& row);

}  // namespace reweave::props
