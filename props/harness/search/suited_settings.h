#pragma once

#include <cstddef>

#include "engine/plan/settings.h"
#include "props/choice/choices.h"

namespace reweave::props {

/// Settings at which a query over so many rows runs in parallel, with some dozens of grants and packets and with lanes
/// that fill. That is enough for threads to meet, and few enough that a schedule is cheap.
engine::Settings draw_suited_settings(std::size_t table_rows, Choices& choices);

}  // namespace reweave::props
