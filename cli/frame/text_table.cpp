#include "cli/frame/text_table.h"

#include <algorithm>

#include "cli/frame/terminal.h"

namespace reweave::cli {
namespace {

std::size_t characters_in(const std::string& utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

}  // namespace

std::vector<std::string> TextTable::lines() const {
  // One very long cell should not push every other row's columns off the screen.
  constexpr std::size_t widest_padding = 100;
  std::vector<std::string> headings;
  std::vector<std::string> rules;
  for (const Column& column : columns_) {
    std::size_t width = characters_in(column.heading);
    for (const auto& row : rows_) width = std::max(width, characters_in(row[headings.size()]));
    headings.push_back(column.heading);
    rules.emplace_back(std::min(width, widest_padding), '-');
  }
  const auto line_of = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(rules[i].size() - std::min(rules[i].size(), characters_in(cells[i])), ' ');
      if (i > 0) line += "  ";
      if (columns_[i].align == Align::right) line += padding;
      line += cells[i];
      if (columns_[i].align == Align::left && i + 1 < cells.size()) line += padding;
    }
    return line;
  };
  std::vector<std::string> all{styled(line_of(headings), Style::strong), styled(line_of(rules), Style::faint)};
  for (const auto& row : rows_) all.push_back(line_of(row));
  return all;
}

void TextTable::print() const {
  for (const std::string& line : lines()) print_line(line);
}

}  // namespace reweave::cli
