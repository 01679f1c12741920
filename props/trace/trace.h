#pragma once

#include <reweave/sim/schedule.h>

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "props/model/database.h"
#include "props/trace/failure.h"
#include "props/trace/fault.h"

namespace reweave::props {

inline constexpr std::uint32_t trace_version = 1;
inline constexpr std::uint64_t max_trace_bytes = std::uint64_t{64} << 20;

/// Stands in for tables that are too large to spell out.
struct DatabaseFile {
  std::string path;
  std::string checksum;
};

/// Where a case came from. A trace of a user's case holds that user's rows, and says so.
enum class Provenance { generated, user };

/// One decision of the planner's, by name.
struct Decision {
  std::string question;
  std::string answer;

  bool operator==(const Decision&) const = default;
};

/// How to come to a plan again. A decision that is not listed is made by cost.
struct Recipe {
  enum class Kind {
    planned,
    serial,  ///< The cheapest plan without an exchange.
    given,   ///< It came from a file, not from the planner.
  };

  Kind kind = Kind::planned;
  std::vector<Decision> decisions;

  bool operator==(const Recipe&) const = default;
};

/// The rows that the client got, in their order.
struct OutputDigest {
  std::uint64_t rows = 0;
  std::uint64_t hash = 0;

  bool operator==(const OutputDigest&) const = default;
};

/// What ran the threads.
enum class Scheduler { simulator, os_threads };

/// One run of one query, with all that is needed to run it again. docs/traces.md specifies the file.
struct Trace {
  // The case.
  std::variant<Database, DatabaseFile> database;
  Provenance provenance = Provenance::generated;
  /// Empty if there is only a plan.
  std::string sql;
  /// Each is `name=value`.
  std::vector<std::string> settings;
  /// As `engine::plan_to_json` gives it. Empty if planning itself failed.
  std::string plan;
  Recipe recipe;
  std::optional<Fault> fault;
  std::string sqlite_version;

  // The events and the steps. A run on OS threads that was not recorded has none.
  Scheduler scheduler = Scheduler::simulator;
  sim::Schedule schedule{.complete = false};
  std::uint32_t preemptions = 0;

  // What came of it.
  /// Absent for a run that had not ended.
  std::optional<OutputDigest> output;
  /// For each node, the rows that each of its threads output. Empty for a run that had not ended.
  std::vector<std::vector<std::uint64_t>> rows_by_thread;
  /// Absent for a run that was recorded but not checked.
  std::optional<Verdict> verdict;
  std::optional<Failure> failure;
};

/// `trace`, as one that failed. A failure that it already has stands.
Trace ending_in(Trace trace, Failure failure);

/// Sixteen hexadecimal digits that stand for the steps, the events and the output.
std::string digest_of(const Trace& trace);

/// Such as `deadlock-3f2a9c01.json`.
std::string file_name_of(const Trace& trace);

/// Whether the file would hold values from a user's database.
bool holds_user_rows(const Trace& trace);

/// A file that is not a usable trace. The message gives the cause.
class BadTrace : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws `BadTrace` if the text would pass `max_trace_bytes`.
std::string to_json_text(const Trace& trace);

/// A fuzzer ignores the checksum, to reach what lies behind it.
enum class Checksum { verify, ignore };

/// Throws `BadTrace`.
Trace parse_trace(std::string_view text, Checksum checksum = Checksum::verify);

/// As `read_file` and `write_file`, with the path in any `BadTrace`.
Trace read_trace(const std::string& path);
void write_trace(const std::string& path, const Trace& trace, std::span<const std::string> inputs = {});

}  // namespace reweave::props
