#pragma once

#include <span>

#include "engine/plan/logical/logical.h"
#include "engine/sql/syntax/tree.h"

namespace reweave::engine::binder {

logical::Hints bind_hints(std::span<const syntax::Hint> written);

}  // namespace reweave::engine::binder
