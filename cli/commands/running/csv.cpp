#include "cli/commands/running/csv.h"

#include <format>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

/// Apostrophes are passed over too, so that a reader can tell the one that is added from the text's own.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \n");
  return first != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[first]);
}

std::string csv_field(const props::Value& value, const CsvStyle& style) {
  if (std::holds_alternative<props::Null>(value)) return style.null;
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return props::to_sql(value);
  // One such byte makes a reader refuse the whole file.
  if (!props::is_utf8(*text)) return std::format("CAST({} AS TEXT)", props::to_sql(props::Value(props::Blob{*text})));
  std::string field = !style.exact_text && looks_like_formula(*text) ? "\"'" : "\"";
  for (const char byte : *text) field.append(byte == '"' ? 2 : 1, byte);
  return field + '"';
}

}  // namespace

void CsvStyle::validate() const {
  if (null.find_first_of(",\"\r\n") != std::string::npos || !props::is_utf8(null)) {
    throw std::invalid_argument("--null takes UTF-8 text without a comma, a double quote or a line end");
  }
}

std::string csv_record(const props::Row& row, const CsvStyle& style) {
  std::string record;
  const char* separator = "";
  for (const props::Value& value : row) record.append(std::exchange(separator, ",")).append(csv_field(value, style));
  // Readers drop a blank line.
  return record.empty() ? "\"\"" : record;
}

}  // namespace reweave::cli
