#include "cli/html/page.h"

#include <nlohmann/json.hpp>

#include <format>

#include "engine/showplan/labels.h"

namespace reweave::cli {

std::span<const Asset> shared_assets();

namespace {

/// `text`, with each of the `special` characters written as `pattern` formats its code.
std::string escape(std::string_view text, std::string_view special, std::format_string<int> pattern) {
  std::string result;
  for (const char character : text) {
    if (special.contains(character)) {
      result += std::format(pattern, int{character});
    } else {
      result += character;
    }
  }
  return result;
}

/// With no `<`, nothing in it can end the script element that holds it.
std::string script_json(const nlohmann::ordered_json& json) {
  return escape(json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace), "<", "\\u{:04x}");
}

}  // namespace

std::string to_html(std::string_view title, std::span<const Asset> assets, const nlohmann::ordered_json& data) {
  std::string styles;
  nlohmann::ordered_json modules;
  for (const std::span<const Asset> group : {shared_assets(), assets}) {
    for (const Asset& asset : group) {
      if (asset.name.ends_with(".css")) {
        styles += asset.text;
      } else {
        modules[asset.name] = "data:text/javascript;charset=utf-8," + escape(asset.text, "%#\n\t", "%{:02x}");
      }
    }
  }
  return std::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' data:">
<title>{}</title>
<style>
{}</style>
<script type="importmap">{}</script>
<script type="application/json" id="data">{}</script>
<script type="module">import "main.js";</script>
</head>
<body><noscript>This page draws itself with JavaScript.</noscript></body>
</html>
)",
                     escape(engine::displayable(title), "<&", "&#{};"), styles, script_json({{"imports", modules}}),
                     script_json(data));
}

}  // namespace reweave::cli
