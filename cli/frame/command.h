#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace reweave::cli {

enum class ExitStatus {
  passed = 0,
  failed = 1,     ///< A failure was found or reproduced.
  bad_input = 2,  ///< Also bad usage, and a query's own error. Any exception that leaves a command gives this.
  undecided = 3,  ///< Diverged or inconclusive.
};

inline constexpr std::string_view program_summary =
    "A parallel SQL engine, and the harness that finds, shrinks and replays its concurrency bugs.";
inline constexpr std::string_view exit_status_summary =
    "0 passed; 1 a failure was found or reproduced; 2 bad usage, bad input or a query's own error; 3 diverged or "
    "inconclusive.";

/// Typed as 90s, 10m, 8h or 1h30m.
using Duration = std::chrono::milliseconds;

/// One option or positional argument. What `target` holds beforehand is the default.
struct Option {
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, std::uint32_t*, std::uint64_t*,
                              std::optional<std::string>*, std::optional<std::uint32_t>*, std::optional<std::uint64_t>*,
                              std::optional<Duration>*>;

  /// "--db", "-o,--output", or "TRACE" for a positional argument.
  std::string names;
  /// Such as "FILE". Empty for a flag or a positional argument.
  std::string value_name;
  Target target;
  std::string help;
  bool required = false;
  /// If not empty, the only values allowed.
  std::vector<std::string> choices;
  /// For a number.
  std::uint64_t least = 0;
};

struct CommandHelp {
  std::string name;
  std::string summary;
  /// Whole command lines.
  std::vector<std::string> examples;
};

/// One subcommand. The parser, the man page and shell completion are all made from these.
class Command {
 public:
  virtual ~Command() = default;

  virtual CommandHelp help() const = 0;

  /// They point into this object.
  virtual std::vector<Option> options() = 0;

  /// Results go to stdout, and progress to stderr.
  virtual ExitStatus run() = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// Parses the arguments, runs the command that they name, and reports any error. Returns the exit status.
int run_command_line(const Commands& commands, int argc, char** argv);

}  // namespace reweave::cli
