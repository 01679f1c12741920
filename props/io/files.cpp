#include "props/io/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <format>
#include <functional>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "props/io/readers.h"

namespace reweave::props {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void throw_file_error(std::string_view action, const std::string& path, std::string_view cause) {
  throw std::runtime_error(std::format("cannot {} {}: {}", action, path, cause));
}

std::string last_cause() { return std::generic_category().message(errno); }

bool put(std::FILE* file, std::string_view contents) {
  return file != nullptr && std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
         std::fflush(file) == 0;
}

/// Null if it cannot. The file never has more than `mode`, since whoever opened it meanwhile could read on.
OpenFile create_file(const fs::path& path, mode_t mode) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  OpenFile file(descriptor < 0 ? nullptr : ::fdopen(descriptor, "wb"), std::fclose);
  if (!file && descriptor >= 0) ::close(descriptor);
  return file;
}

/// Whether the two name one file, or would once it was made.
bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code unknown;
  if (fs::equivalent(one, other, unknown)) return true;
  const fs::path place = fs::weakly_canonical(fs::absolute(one), unknown);
  return !unknown && place == fs::weakly_canonical(fs::absolute(other), unknown);
}

void replace_file(const std::string& path, std::string_view contents, std::span<const std::string> inputs) {
  std::error_code error;
  // Following links keeps a link a link.
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) throw_file_error("write", path, error.message());

  const fs::path draft = target.parent_path() / std::format(".reweave-{}.partial", ::gettid());
  fs::remove(draft, error);
  // A file that was private stays so.
  const fs::file_status former = fs::status(target, error);
  const mode_t usual = exists(former) ? static_cast<mode_t>(former.permissions()) : DEFFILEMODE;
  const mode_t mode = usual & widest_mode(target.parent_path(), inputs);
  const OpenFile file = create_file(draft, mode);
  if (file && exists(former)) ::fchmod(::fileno(file.get()), mode);
  if (put(file.get(), contents) && ::fsync(::fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const std::string cause = last_cause();
  fs::remove(draft, error);
  throw_file_error("write", path, cause);
}

}  // namespace

std::string read_file(const std::string& path, std::uint64_t max_bytes) {
  const auto require_within_limit = [&](std::uint64_t bytes) {
    if (bytes > max_bytes) throw_file_error("read", path, std::format("it passes the limit of {} bytes", max_bytes));
  };
  std::error_code has_no_size;
  const std::uint64_t size = fs::file_size(path, has_no_size);
  if (!has_no_size) require_within_limit(size);
  std::string contents;
  const OpenFile file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw_file_error("read", path, last_cause());
  std::vector<char> piece(std::size_t{1} << 16);
  while (const std::size_t got = std::fread(piece.data(), 1, piece.size(), file.get())) {
    require_within_limit(contents.size() + got);
    contents.append(piece.data(), got);
  }
  if (std::ferror(file.get()) != 0) throw_file_error("read", path, last_cause());
  return contents;
}

void require_writable(const std::string& path, std::span<const std::string> inputs) {
  std::error_code absent;
  if (path.empty()) throw std::runtime_error("cannot write a file with an empty name");
  if (fs::is_directory(path, absent)) throw_file_error("write", path, "it is a folder");
  for (const std::string& input : inputs) {
    // SQLite keeps parts of a database in the files beside it, and not beside a link to it.
    const fs::path file = fs::canonical(input, absent);
    if (absent) continue;
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
      if (is_same_file(path, file.string() + suffix)) throw_file_error("write", path, "it is an input");
    }
  }
}

void write_file(const std::string& path, std::string_view contents, std::span<const std::string> inputs) {
  require_writable(path, inputs);
  std::error_code absent;
  // These stand for whatever the shell opened, which may be a file that it appends to.
  const bool is_stream = path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  if (is_stream || fs::is_other(path, absent)) {
    const OpenFile device(std::fopen(path.c_str(), "abe"), std::fclose);
    if (device) narrow_mode(::fileno(device.get()), inputs);
    if (!put(device.get(), contents)) throw_file_error("write", path, last_cause());
  } else {
    replace_file(path, contents, inputs);
  }
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace reweave::props
