#pragma once

#include <cstdint>
#include <functional>

namespace reweave::engine::test {

/// The most bytes that `action` had from `operator new` at once.
std::int64_t peak_heap_of(const std::function<void()>& action);

}  // namespace reweave::engine::test
