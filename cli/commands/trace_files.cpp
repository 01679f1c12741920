#include "cli/commands/trace_files.h"

#include <format>
#include <stdexcept>

#include "cli/frame/terminal.h"

namespace reweave::cli {

void TraceOptions::add_to(std::vector<Option>& options, const char* help) {
  options.insert(options.begin(), {"TRACE", "", &path_, help, true});
  options.push_back({"--db", "FILE", &database_, "Where the database is now, if the trace holds only its path"});
}

props::Trace TraceOptions::load() const {
  props::Trace trace = props::read_trace(path_);
  if (!database_) return trace;
  auto* file = std::get_if<props::DatabaseFile>(&trace.database);
  if (file == nullptr) throw std::invalid_argument("this trace holds its own tables, so it takes no --db");
  file->path = *database_;
  return trace;
}

std::vector<std::string> TraceOptions::input_paths(const props::Trace& trace) const {
  std::vector<std::string> paths{path_};
  if (const auto* file = std::get_if<props::DatabaseFile>(&trace.database)) paths.push_back(file->path);
  return paths;
}

void save_trace(const std::string& path, const props::Trace& trace, std::span<const std::string> inputs) {
  props::write_trace(path, trace, inputs);
  print_notice(
      std::format("wrote {}{}", path, props::holds_user_rows(trace) ? ", which holds rows from your database" : ""));
}

}  // namespace reweave::cli
