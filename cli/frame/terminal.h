#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "props/io/wording.h"

namespace reweave::cli {

using props::with_commas;

/// Whoever was reading stdout has gone.
class OutputClosed : public std::exception {};

/// These write results to stdout. They throw `OutputClosed`, or `std::system_error` for a full disk and the like.
void print(std::string_view text);
void print_line(std::string_view text = {});
void print_json(const nlohmann::ordered_json& object);
void flush_output();

/// One line on stderr.
void print_notice(std::string_view text);

/// Users' text for a terminal: control characters are spelled out, so that they can neither break a line nor give
/// commands.
std::string printable(std::string_view text);

/// Such as 512 B or 3.4 MB.
std::string format_bytes(std::uint64_t bytes);

enum class Style { good, bad, warning, faint, strong };

/// `text` in colour if stdout is a terminal and NO_COLOR is not set, and otherwise as it is.
std::string styled(std::string_view text, Style style);

/// A line on stderr that is redrawn in place, and wiped at the end. It shows only on a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// Whether it is time to `show` again. Cheap enough to ask for every case.
  bool is_due() const;
  void show(std::string_view text);

  /// Call this before printing anything else.
  void clear();

 private:
  bool on_terminal_;
  bool showing_ = false;
  std::chrono::steady_clock::time_point next_due_;
};

}  // namespace reweave::cli
