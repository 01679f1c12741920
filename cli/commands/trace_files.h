#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/frame/command.h"
#include "props/trace/trace.h"

namespace reweave::cli {

/// The trace that a command reads, and --db.
class TraceOptions {
 public:
  /// `help` says which traces the command takes.
  void add_to(std::vector<Option>& options, const char* help);

  const std::string& path() const { return path_; }
  props::Trace load() const;

  /// The files that `trace`, as loaded, depends on.
  std::vector<std::string> input_paths(const props::Trace& trace) const;

 private:
  std::string path_;
  std::optional<std::string> database_;
};

/// Writes a trace, and says so on stderr.
void save_trace(const std::string& path, const props::Trace& trace, std::span<const std::string> inputs = {});

}  // namespace reweave::cli
