#pragma once

#include <string>
#include <string_view>

#include "engine/data/batch.h"

namespace reweave::engine {

/// Appends `batch` to `bytes`, in a form that only this process need read back.
void serialize(const Batch& batch, std::string& bytes);

/// Reads one batch from the front of `bytes`, and steps past it. The batch owns all its memory.
Batch deserialize(std::string_view& bytes);

}  // namespace reweave::engine
