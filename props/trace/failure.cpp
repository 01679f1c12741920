#include "props/trace/failure.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <format>
#include <sstream>

namespace reweave::props {
namespace {

/// `line` without what varies from one occurrence of a bug to the next.
std::string generalised(std::string_view line) {
  std::string plain;
  char open_quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool starts_word = i == 0 || line[i - 1] == ' ';
    if (open_quote != 0) {
      if (c == open_quote) open_quote = 0;
    } else if ((c == '\'' || c == '"') && starts_word) {
      open_quote = c;
      plain += '*';
    } else if (c < '0' || c > '9') {
      plain += c;
    } else if (!plain.ends_with('N')) {
      plain += 'N';
    }
  }
  boost::replace_all(plain, "branch N worker N", "a task");
  boost::replace_all(plain, "thread zero", "a task");
  return plain;
}

void append_indented(std::vector<std::string>& lines, const std::string& text, std::string_view indent = "  ") {
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(std::string(indent) + line);
}

}  // namespace

Failure make_failure(FailureKind kind, std::string message, std::optional<engine::NodeId> node) {
  std::string signature =
      std::format("{}: {}", name_of(kind), generalised(std::string_view(message).substr(0, message.find('\n'))));
  return {.kind = kind, .message = std::move(message), .signature = std::move(signature), .node = node};
}

std::vector<std::string> describe(const Failure& failure) {
  std::vector<std::string> lines;
  append_indented(lines, format_waits(failure.waits), "");
  append_indented(lines, failure.message);
  if (failure.rows) append_indented(lines, describe(*failure.rows));
  if (failure.blame) append_indented(lines, std::format("blame: {}", name_of(*failure.blame)));
  append_indented(lines, failure.diagnosis);
  return lines;
}

}  // namespace reweave::props
