#include "props/io/files.h"

#include <fcntl.h>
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

void replace_file(const std::string& path, std::string_view contents) {
  std::error_code error;
  // Following links keeps a link a link.
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) throw_file_error("write", path, error.message());

  const fs::path draft = target.parent_path() / std::format(".reweave-{}.partial", ::gettid());
  fs::remove(draft, error);
  const OpenFile file(std::fopen(draft.c_str(), "wbxe"), std::fclose);
  // A file that was private stays so.
  if (const fs::file_status former = fs::status(target, error); exists(former))
    fs::permissions(draft, former.permissions(), error);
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
    // SQLite keeps parts of a database in the files beside it.
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
      if (fs::equivalent(path, input + suffix, absent)) throw_file_error("write", path, "it is an input");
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
    if (!put(device.get(), contents)) throw_file_error("write", path, last_cause());
  } else {
    replace_file(path, contents);
  }
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace reweave::props
