#include "props/trace/trace.h"

#include <format>

#include "props/io/files.h"
#include "props/trace/checksum.h"

namespace reweave::props {

Trace ending_in(Trace trace, Failure failure) {
  trace.verdict = Verdict::fail;
  if (!trace.failure) trace.failure = std::move(failure);
  return trace;
}

std::string digest_of(const Trace& trace) {
  const OutputDigest output = trace.output.value_or(OutputDigest{});
  return checksum_of_text(std::format("{} {} {}", trace.schedule.digest(), output.rows, output.hash));
}

std::string file_name_of(const Trace& trace) {
  const std::string identity = checksum_of_text(digest_of(trace) + trace.sql + trace.plan);
  return std::format("{}-{:.8}.json", trace.failure ? name_of(trace.failure->kind) : "run", identity);
}

bool holds_user_rows(const Trace& trace) {
  if (trace.provenance != Provenance::user) return false;
  const auto* database = std::get_if<Database>(&trace.database);
  return (database != nullptr && count_rows(*database) > 0) || (trace.failure && trace.failure->rows);
}

Trace read_trace(const std::string& path) {
  try {
    return parse_trace(read_file(path, max_trace_bytes));
  } catch (const BadTrace& error) {
    throw BadTrace(std::format("{}: {}", path, error.what()));
  }
}

void write_trace(const std::string& path, const Trace& trace, std::span<const std::string> inputs) {
  try {
    write_file(path, to_json_text(trace), inputs);
  } catch (const BadTrace& error) {
    throw BadTrace(std::format("cannot write {}: {}", path, error.what()));
  }
}

}  // namespace reweave::props
