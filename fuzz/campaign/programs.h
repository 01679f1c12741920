#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::fuzz {

using Seconds = std::chrono::duration<double>;

/// One fuzz target in one build.
struct Program {
  std::string target;
  std::string build;
  std::filesystem::path path;
  /// Its share of a campaign's time, relative to the others.
  double weight = 1;
  /// Only the quickest build of a target adds to its corpus. The others take samples from that.
  bool grows_corpus = false;

  std::string name() const { return target + "/" + build; }
};

std::vector<std::string> target_names();
std::vector<std::string> build_names();

/// The programs under `folder`, as `BUILD/reweave-fuzz-TARGET`. An empty list allows every name.
std::vector<Program> find_programs(const std::filesystem::path& folder, std::span<const std::string> targets,
                                   std::span<const std::string> builds);

/// The program that is furthest behind its share, given the seconds spent so far by name. There is at least one.
const Program& next_program(std::span<const Program> programs, const std::map<std::string, double>& seconds_spent);

inline constexpr Seconds longest_turn{900};

/// How long a turn of `program` lasts in a campaign of this age, whose present run is to take `time`.
/// Turns are short at first, so that each program soon has one, and then long, so that starting them costs little.
Seconds turn_length(const Program& program, Seconds age, Seconds time);

}  // namespace reweave::fuzz
