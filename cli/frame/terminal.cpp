#include "cli/frame/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <format>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

namespace reweave::cli {
namespace {

[[noreturn]] void throw_output_error() {
  if (errno == EPIPE) throw OutputClosed();
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

/// Nothing can be done if this fails.
void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return ::isatty(descriptor) != 0 && environment_value("TERM") != "dumb"; }

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw_output_error();
}

void print_line(std::string_view text) {
  print(text);
  print("\n");
}

void print_json(const nlohmann::ordered_json& object) {
  print_line(object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  flush_output();
}

void flush_output() {
  if (std::fflush(stdout) != 0) throw_output_error();
}

void print_notice(std::string_view text) {
  std::fflush(stdout);
  write_to_stderr(std::format("{}\n", text));
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char byte : text) {
    if (byte == '\n') {
      shown += "\\n";
    } else if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7f') {
      shown += std::format("\\x{:02x}", static_cast<int>(byte));
    } else {
      shown += byte;
    }
  }
  return shown;
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return std::format("{} B", bytes);
  auto size = static_cast<double>(bytes) / 1024;
  std::string_view prefixes = "KMGTPE";
  for (; size >= 1024; size /= 1024) prefixes.remove_prefix(1);
  return std::format("{:.1f} {}B", size, prefixes.front());
}

std::string styled(std::string_view text, Style style) {
  static const bool in_colour = is_terminal(STDOUT_FILENO) && environment_value("NO_COLOR").empty();
  // Green, bold red, yellow, faint and bold.
  constexpr std::array codes{"32", "1;31", "33", "2", "1"};
  return in_colour ? std::format("\x1b[{}m{}\x1b[0m", codes.at(std::to_underlying(style)), text) : std::string(text);
}

ProgressLine::ProgressLine() : on_terminal_(is_terminal(STDERR_FILENO)) {}

bool ProgressLine::is_due() const { return on_terminal_ && std::chrono::steady_clock::now() >= next_due_; }

void ProgressLine::show(std::string_view text) {
  if (!on_terminal_) return;
  // A line that wraps could not be redrawn.
  winsize window{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) text = text.substr(0, window.ws_col - 1U);
  write_to_stderr(std::format("\r{}\x1b[K", text));
  showing_ = true;
  next_due_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
}

void ProgressLine::clear() {
  if (std::exchange(showing_, false)) write_to_stderr("\r\x1b[K");
}

}  // namespace reweave::cli
