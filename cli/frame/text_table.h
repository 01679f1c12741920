#pragma once

#include <string>
#include <vector>

namespace reweave::cli {

/// Columns of text, aligned under their headings.
class TextTable {
 public:
  enum class Align { left, right };

  struct Column {
    std::string heading;
    Align align = Align::left;
  };

  explicit TextTable(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// A cell for each column. Users' text has been through `printable`.
  void add_row(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  /// The headings, a rule and the rows, without line ends.
  std::vector<std::string> lines() const;
  void print() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace reweave::cli
