#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/running/csv.h"
#include "engine/data/batch.h"
#include "engine/operators/context.h"
#include "engine/operators/spill/spill_queue.h"
#include "props/model/value.h"

namespace reweave::cli {

/// A query's rows, held back until it has succeeded, so that part of an answer is never printed as the whole.
/// What does not fit `memory_bytes` waits in a temporary file. Each `print` consumes the rows.
class Result {
 public:
  Result(std::vector<std::string> columns, std::uint64_t memory_bytes)
      : columns_(std::move(columns)), memory_left_(memory_bytes) {}

  void add(const engine::Batch& batch);
  std::uint64_t rows() const { return rows_; }

  void print_table();
  void print_csv(const CsvStyle& style);

  /// One line with `columns`, `rows` and then the fields of `more`, which has some.
  void print_json(const nlohmann::ordered_json& more);

 private:
  template <typename Action>
  void for_each_row(Action action);

  std::vector<std::string> columns_;
  std::uint64_t memory_left_;
  std::uint64_t rows_ = 0;
  std::vector<engine::Batch> in_memory_;
  std::unique_ptr<engine::SpillFile> file_;
  std::optional<engine::SpillQueue> in_file_;
};

}  // namespace reweave::cli
