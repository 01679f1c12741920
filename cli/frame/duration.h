#pragma once

#include <string>
#include <string_view>

#include "cli/frame/command.h"

namespace reweave::cli {

/// Reads 500ms, 90s, 1.5m, 8h, 2d or 1h30m; a bare number is seconds. Throws `std::invalid_argument`.
Duration parse_duration(std::string_view text);

/// Such as 4.2s, 3m07s or 8h00m.
std::string format_duration(Duration duration);

}  // namespace reweave::cli
