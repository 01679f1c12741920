#pragma once

#include "engine/data/error.h"

namespace reweave::engine {

/// The `std::exception` being handled, as a query's error. It works even when no memory is left.
Error current_exception_as_error() noexcept;

}  // namespace reweave::engine
