#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace reweave::fuzz {

/// A child process in a group of its own, so that Ctrl-C reaches only its parent. It is killed if it outlives this
/// object.
class Process {
 public:
  /// Each of `environment` is `NAME=value`, and adds to this process's. All output goes to `log`.
  /// Throws `std::system_error` if it cannot start.
  Process(std::vector<std::string> command, std::vector<std::string> environment, const std::filesystem::path& log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Once it has ended: its exit status, or 128 plus the signal that killed it.
  std::optional<int> poll();

  void signal(int number) const;

  /// 0 once it has ended.
  std::uint64_t resident_bytes() const;

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace reweave::fuzz
