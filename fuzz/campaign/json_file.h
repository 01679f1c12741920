#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "props/io/files.h"

// For the source files of this folder alone.

namespace reweave::fuzz {

inline std::string to_text(const nlohmann::json& json) {
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

template <typename Contents>
Contents read_json_file(const std::filesystem::path& path) {
  constexpr std::uint64_t most_bytes = std::uint64_t{64} << 20;
  try {
    return nlohmann::json::parse(props::read_file(path, most_bytes)).get<Contents>();
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(path.string() + " is damaged: " + error.what());
  }
}

}  // namespace reweave::fuzz
