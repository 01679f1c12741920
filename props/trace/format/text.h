#pragma once

#include <string>
#include <string_view>

#include "props/trace/value_json.h"

namespace reweave::props {

/// Indented JSON in which each row, event and step has one line.
std::string lay_out(const Json& document);

/// Throws `BadTrace` for text that is cut short, is not JSON, or has a shape that would be costly to hold.
Json parse_document(std::string_view text);

}  // namespace reweave::props
