#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace rc {
template <typename T>
class Gen;
}

namespace reweave::props {

/// The bytes of one case's choices.
using Stream = std::vector<std::uint8_t>;

/// rapidcheck's generator of streams. They do not shrink: a suite has a better way for each kind of case.
rc::Gen<Stream> streams();

Stream draw_stream(std::uint64_t seed);

/// The nearest stream to all zeros that rapidcheck finds from `failing`, and that still `fails`.
Stream shrink_stream(const Stream& failing, const std::function<bool(const Stream&)>& fails);

}  // namespace reweave::props
