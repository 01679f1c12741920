#pragma once

#include <string>

#include "props/model/value.h"

namespace reweave::cli {

struct CsvStyle {
  /// What stands for NULL, without quotes.
  std::string null;
  /// Whether text that a spreadsheet would take for a formula goes without a leading apostrophe.
  bool exact_text = false;

  /// Throws `std::invalid_argument` if `null` would need quotes.
  void validate() const;
};

/// One record of RFC 4180, without its line end. It is valid UTF-8, and never empty. Only text is quoted.
std::string csv_record(const props::Row& row, const CsvStyle& style);

}  // namespace reweave::cli
