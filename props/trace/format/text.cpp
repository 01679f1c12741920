#include "props/trace/format/text.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <vector>

#include "props/trace/trace.h"

namespace reweave::props {
namespace {

void append_laid_out(const Json& json, std::size_t depth, std::string& text) {
  constexpr std::size_t deepest_indent = 40;
  const auto is_nested = [](const Json& part) { return part.is_structured() && !part.empty(); };
  if (!json.is_structured() || depth == deepest_indent || std::none_of(json.begin(), json.end(), is_nested)) {
    text += json.dump();
    return;
  }
  text += json.is_object() ? '{' : '[';
  for (auto part = json.begin(); part != json.end(); ++part) {
    text += part == json.begin() ? "\n" : ",\n";
    text.append(depth + 1, ' ');
    if (json.is_object()) text += Json(part.key()).dump() + ": ";
    append_laid_out(*part, depth + 1, text);
  }
  text += '\n';
  text.append(depth, ' ');
  text += json.is_object() ? '}' : ']';
}

/// Copying and printing JSON recurse, and finding a member takes time in proportion to their number.
void require_modest_shape(std::string_view text) {
  constexpr std::size_t most_depth = 5000;
  constexpr std::uint32_t most_members = 100;
  std::vector<std::uint32_t> members{0};
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      members.push_back(0);
      if (members.size() > most_depth)
        throw BadTrace(std::format("not a trace: it nests more than {} deep", most_depth));
    } else if ((c == ']' || c == '}') && members.size() > 1) {
      members.pop_back();
    } else if (c == ':' && ++members.back() > most_members) {
      throw BadTrace(std::format("not a trace: an object has more than {} members", most_members));
    }
  }
}

}  // namespace

std::string lay_out(const Json& document) {
  std::string text;
  append_laid_out(document, 0, text);
  return text + '\n';
}

Json parse_document(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) throw BadTrace("not a trace: it is empty");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw BadTrace("it is in UTF-16, and a trace is UTF-8");
  if (text[first] != '{') throw BadTrace("not a trace: it is not a JSON object");
  // The parser would take a NUL for the end of the text.
  if (text.contains('\0')) throw BadTrace("the trace is damaged: it holds a NUL byte");
  require_modest_shape(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw BadTrace(std::format("the trace is truncated after {} bytes", text.size()));
    const std::string_view before = text.substr(0, error.byte);
    throw BadTrace(std::format("the trace is damaged: line {} is not JSON", std::ranges::count(before, '\n') + 1));
  } catch (const Json::out_of_range&) {
    throw BadTrace("the trace is damaged: a number is out of range");
  }
}

}  // namespace reweave::props
