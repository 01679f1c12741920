#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Each of these throws `std::runtime_error`, naming the file and the cause.

namespace reweave::props {

/// The whole of a file or a pipe. It is refused as soon as it passes `max_bytes`.
std::string read_file(const std::string& path, std::uint64_t max_bytes);

/// Refuses an output that is one of `inputs` under any name, or is a folder. For a check before long work.
void require_writable(const std::string& path, std::span<const std::string> inputs);

/// Writes `path` whole or not at all, never over one of `inputs`, and makes its folder if need be.
/// No one may read it who may not read all of `inputs`.
/// A device or a pipe, such as /dev/stdout, is written in place.
void write_file(const std::string& path, std::string_view contents, std::span<const std::string> inputs = {});

/// `text` less any UTF-8 byte-order mark.
std::string_view without_byte_order_mark(std::string_view text);

}  // namespace reweave::props
