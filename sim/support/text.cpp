#include "sim/support/text.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace reweave::sim {

std::string describe(Site site) {
  if (site.file == nullptr) return "";
  const std::string_view path = site.file;
  for (const std::string_view library : {"/include/c++/", "/reweave/sync/"}) {
    if (path.contains(library)) return "";
  }
  return std::string(path.substr(path.rfind('/') + 1)) + ":" + std::to_string(site.line);
}

std::string describe_object(const char* noun, Name name, std::uint32_t ordinal, Site declared) {
  std::string text = noun;
  if (name.pattern != nullptr) return text + " \"" + name.str() + "\"";
  if (ordinal != 0) text += " " + std::to_string(ordinal);
  const std::string place = describe(declared);
  return place.empty() ? text : text + " (" + place + ")";
}

std::string describe(const Step& step) {
  std::string text = "task " + std::to_string(step.task) + " " + std::string(to_string(step.op));
  if (step.object != 0) text += " on object " + std::to_string(step.object);
  if (step.value != 0) text += " with value " + std::to_string(step.value);
  return text;
}

std::string describe(const Event& event) {
  const auto value = [&](std::size_t index) { return std::to_string(event.values[index]); };
  switch (event.kind) {
    case Event::Kind::choice:
      return "chooses " + value(0) + " of " + value(1) + " for " + event.label;
    case Event::Kind::clock:
      return "reads the clock: " + value(0) + " ns";
    case Event::Kind::spurious:
      return "may wake spuriously";
    case Event::Kind::mark:
      break;
  }
  std::size_t count = event.values.size();
  while (count > 0 && event.values[count - 1] == 0) --count;
  std::string text = std::string("marks ") + event.label + "(";
  for (std::size_t index = 0; index < count; ++index) text += (index == 0 ? "" : ", ") + value(index);
  return text + ")";
}

bool same_text(const Name& a, const Name& b) {
  return (a.pattern == b.pattern && a.first == b.first && a.second == b.second) || a.str() == b.str();
}

bool same_content(const Event& a, const Event& b) {
  return a.kind == b.kind && a.values == b.values && (a.label == b.label || std::strcmp(a.label, b.label) == 0);
}

std::string tabulate(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    if (!text.empty()) text += '\n';
    for (std::size_t column = 0; column < row.size(); ++column) {
      text.append("  ").append(row[column]).append(widths[column] - std::min(widths[column], row[column].size()), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
  }
  return text;
}

}  // namespace reweave::sim
