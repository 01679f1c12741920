#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>
#include <string>

// A file that is made from others must not let anyone read what they could not read there.

namespace reweave::props {

/// The most permission bits that a new file in `folder` may have, if it is made from `inputs`. `folder` is canonical.
mode_t widest_mode(const std::filesystem::path& folder, std::span<const std::string> inputs);

/// Takes the other bits off an open file, such as one that the shell made for stdout. Does nothing to a pipe or a
/// device. Throws `std::system_error` if it cannot.
void narrow_mode(int descriptor, std::span<const std::string> inputs);

}  // namespace reweave::props
