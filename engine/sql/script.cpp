#include "engine/sql/script.h"

#include <algorithm>
#include <format>

#include "engine/sql/syntax/lexer.h"

namespace reweave::engine {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

/// The part of a line that lies before `offset`.
std::string_view line_before(std::string_view text, std::size_t offset) {
  std::string_view line = text.substr(0, offset);
  line.remove_prefix(line.rfind('\n') + 1);
  if (line.starts_with(syntax::byte_order_mark)) line.remove_prefix(syntax::byte_order_mark.size());
  return line;
}

std::string_view line_after(std::string_view text, std::size_t offset) {
  return text.substr(offset, text.find_first_of("\r\n", offset) - offset);
}

/// Control characters would move the caret, or drive the terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return shown;
}

}  // namespace

std::vector<ScriptStatement> split_statements(std::string_view script) {
  std::vector<ScriptStatement> statements;
  syntax::Lexer lexer(script);
  bool in_statement = false;
  for (syntax::Token token = lexer.next(); token.kind != syntax::TokenKind::end; token = lexer.next()) {
    if (token.is(";") || (!in_statement && token.is("GO"))) {
      in_statement = false;
      continue;
    }
    if (!in_statement) statements.push_back({.offset = token.offset});
    in_statement = true;
    ScriptStatement& last = statements.back();
    last.sql = script.substr(last.offset, token.offset + token.text.size() - last.offset);
  }
  return statements;
}

std::string describe_at(std::string_view text, std::size_t offset, std::string_view message) {
  constexpr std::size_t context_bytes = 50;
  offset = std::min(offset, text.size());
  const std::string_view before = line_before(text, offset);
  const std::string_view after = line_after(text, offset);

  std::size_t first = before.size() - std::min(before.size(), context_bytes);
  while (first < before.size() && !starts_character(before[first])) ++first;
  std::size_t last = std::min(after.size(), context_bytes);
  while (last > 0 && last < after.size() && !starts_character(after[last])) --last;

  const std::string lead = (first > 0 ? "..." : "") + printable(before.substr(first));
  const std::string rest = printable(after.substr(0, last)) + (last < after.size() ? "..." : "");
  const auto line = 1 + std::ranges::count(text.substr(0, offset), '\n');
  return std::format("line {}, column {}: {}\n  {}{}\n  {}^", line, 1 + count_characters(before), printable(message),
                     lead, rest, std::string(count_characters(lead), ' '));
}

}  // namespace reweave::engine
