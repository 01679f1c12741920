#include "cli/commands/running/result.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"
#include "engine/run/environment.h"
#include "props/trace/rows.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

bool is_number(const props::Value& value) {
  return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
}

std::string table_cell(const props::Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? printable(*text) : props::to_sql(value);
}

/// A column of numbers is aligned right.
void print_aligned(const std::vector<std::string>& names, const std::vector<props::Row>& rows) {
  std::vector<TextTable::Column> columns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool numeric = std::ranges::any_of(rows, [&](const props::Row& row) { return is_number(row[i]); });
    columns.push_back({printable(names[i]), numeric ? TextTable::Align::right : TextTable::Align::left});
  }
  TextTable table(std::move(columns));
  for (const props::Row& row : rows) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), table_cell);
    table.add_row(std::move(cells));
  }
  table.print();
}

}  // namespace

void Result::add(const engine::Batch& batch) {
  rows_ += batch.rows;
  const std::size_t bytes = batch.footprint() + batch.columns.size() * sizeof(engine::Vector);
  if (!file_ && bytes <= memory_left_) {
    memory_left_ -= bytes;
    in_memory_.push_back(batch);
    return;
  }
  if (!file_) {
    file_ = engine::Environment().create_spill_file();
    in_file_.emplace(*file_);
  }
  in_file_->push(batch);
}

template <typename Action>
void Result::for_each_row(Action action) {
  std::vector<props::Row> rows;
  const auto visit_batch = [&](const engine::Batch& batch) {
    props::assign_rows({&batch, 1}, rows);
    for (const props::Row& row : rows) action(row);
  };
  for (const engine::Batch& batch : std::exchange(in_memory_, {})) visit_batch(batch);
  while (in_file_ && !in_file_->empty()) visit_batch(*in_file_->pop());
}

void Result::print_table() {
  // Each stretch is aligned by itself, so that a long result needs little memory.
  constexpr std::size_t rows_under_one_heading = 10'000;
  std::vector<props::Row> stretch;
  for_each_row([&](const props::Row& row) {
    if (stretch.size() == rows_under_one_heading) print_aligned(columns_, std::exchange(stretch, {}));
    stretch.push_back(row);
  });
  print_aligned(columns_, stretch);
}

void Result::print_csv(const CsvStyle& style) {
  const auto print_record = [&](const props::Row& row) { print_line(csv_record(row, style)); };
  print_record({std::from_range, columns_});
  for_each_row(print_record);
}

void Result::print_json(const nlohmann::ordered_json& more) {
  print(std::format(
      R"({{"columns":{},"rows":[)",
      nlohmann::ordered_json(columns_).dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)));
  const char* separator = "";
  for_each_row([&](const props::Row& row) {
    print(std::exchange(separator, ","));
    print(props::to_json_text(row));
  });
  print_line("]," + more.dump().substr(1));
  flush_output();
}

}  // namespace reweave::cli
