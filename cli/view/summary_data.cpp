#include <algorithm>
#include <cctype>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "cli/frame/terminal.h"
#include "cli/view/page_data.h"
#include "engine/showplan/labels.h"
#include "props/io/wording.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

using engine::displayable;
using props::Json;

constexpr std::size_t max_rows_shown = 20;
constexpr std::size_t max_value_characters = 200;

std::string first_line_of(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string mismatch_sentence(const props::Mismatch& mismatch) {
  std::vector<std::string> parts;
  const auto note = [&](std::size_t count, std::string_view what) {
    if (count > 0)
      parts.push_back(std::format("{} {} {}", props::counted(count, "row"), count == 1 ? "is" : "are", what));
  };
  note(mismatch.missing.size(), "missing");
  note(mismatch.unexpected.size(), "unexpected");
  note(mismatch.misordered.size(), "out of order");
  return std::format("The result differs from {}'s: {:s}.", mismatch.reference(),
                     std::views::join_with(parts, std::string_view(" and ")));
}

std::string failure_sentence(const props::Failure& failure) {
  if (failure.rows) return mismatch_sentence(*failure.rows);
  std::string sentence = first_line_of(failure.message);
  if (const std::string prefix = std::format("{}: ", name_of(failure.kind)); sentence.starts_with(prefix)) {
    sentence.erase(0, prefix.size());
  }
  if (sentence.empty()) return "The run failed.";
  sentence.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence.front())));
  return sentence.ends_with('.') ? sentence : sentence + ".";
}

std::string verdict_sentence(const props::Trace& trace) {
  if (trace.failure) return failure_sentence(*trace.failure);
  if (!trace.output) return "The run had not ended when this trace was written.";
  const std::string rows = props::counted(trace.output->rows, "row");
  if (!trace.verdict) return std::format("The query returned {}, in a run that has not been checked.", rows);
  if (*trace.verdict != props::Verdict::pass)
    return std::format("The query returned {}, but the check could not decide.", rows);
  return std::format("The query returned {} and passed every check.", rows);
}

std::string verdict_label(const props::Trace& trace) {
  if (!trace.failure) return trace.verdict ? std::string(name_of(*trace.verdict)) : "recorded";
  std::string label(name_of(trace.failure->kind));
  std::ranges::replace(label, '_', ' ');
  return label;
}

/// What the sentence, the waits and the rows leave unsaid.
std::string further_detail(const props::Failure& failure) {
  const std::size_t line_end = failure.message.find('\n');
  if (failure.rows || !failure.waits.empty() || line_end == std::string::npos) return "";
  return failure.message.substr(line_end + 1);
}

Json row_cells(const props::Row& row) {
  Json cells = Json::array();
  for (const props::Value& value : row) cells.push_back(displayable(to_sql(value), max_value_characters));
  return cells;
}

template <typename Item, typename ToJson>
Json first_of(const std::vector<Item>& items, const ToJson& to_json) {
  Json shown = Json::array();
  for (const Item& item : std::span(items).first(std::min(items.size(), max_rows_shown)))
    shown.push_back(to_json(item));
  return {{"count", items.size()}, {"shown", shown}};
}

Json mismatch_data(const props::Mismatch& mismatch) {
  const auto misordered = [](const props::MisorderedRow& row) {
    return Json{{"position", row.position}, {"actual", row_cells(row.actual)}, {"expected", row_cells(row.expected)}};
  };
  return {{"reference", mismatch.reference()},
          {"expectedCount", mismatch.expected_count},
          {"actualCount", mismatch.actual_count},
          {"missing", first_of(mismatch.missing, row_cells)},
          {"unexpected", first_of(mismatch.unexpected, row_cells)},
          {"misordered", first_of(mismatch.misordered, misordered)}};
}

Json tables_data(const props::Database& database) {
  Json tables = Json::array();
  for (const props::Table& table : database.tables) {
    Json columns = Json::array();
    for (const props::Column& column : table.columns) columns.push_back(displayable(column.name));
    tables.push_back(
        {{"name", displayable(table.name)}, {"columns", columns}, {"rows", first_of(table.rows, row_cells)}});
  }
  return tables;
}

}  // namespace

Json summary_data(const props::Trace& trace) {
  const props::Verdict verdict =
      trace.failure ? props::Verdict::fail : trace.verdict.value_or(props::Verdict::inconclusive);
  Json data{{"verdict", name_of(verdict)},
            {"label", verdict_label(trace)},
            {"sentence", displayable(verdict_sentence(trace))},
            {"sql", displayable(trace.sql)},
            {"settings", trace.settings},
            {"simulated", trace.scheduler == props::Scheduler::simulator},
            {"preemptions", trace.preemptions}};
  if (trace.fault) data["fault"] = describe(*trace.fault);
  if (trace.failure) {
    data["detail"] = displayable(further_detail(*trace.failure));
    if (trace.failure->blame) data["blame"] = name_of(*trace.failure->blame);
    data["diagnosis"] = displayable(trace.failure->diagnosis);
    if (trace.failure->rows) data["mismatch"] = mismatch_data(*trace.failure->rows);
  }
  if (const auto* database = std::get_if<props::Database>(&trace.database)) {
    data["tables"] = tables_data(*database);
  } else {
    data["databasePath"] = displayable(std::get<props::DatabaseFile>(trace.database).path);
  }
  return data;
}

}  // namespace reweave::cli
