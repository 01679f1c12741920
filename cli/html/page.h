#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

namespace reweave::cli {

/// A style sheet or a JavaScript module, built into the program by `reweave_embed` (cmake/embed.cmake).
struct Asset {
  std::string_view name;
  std::string_view text;
};

/// One HTML file that needs no other and may load nothing. It holds `assets` and those of cli/html/assets, and runs the
/// module `main.js`. A module imports another by its bare name, as in `import { element, pageData } from "dom.js"`.
/// `title` and the strings in `data` may be anything: they stay text.
std::string to_html(std::string_view title, std::span<const Asset> assets, const nlohmann::ordered_json& data);

}  // namespace reweave::cli
