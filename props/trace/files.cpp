#include "props/trace/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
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
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, path, cause));
}

std::string last_cause() { return std::generic_category().message(errno); }

void read_in_pieces(const std::string& path, const std::function<void(std::string_view)>& take) {
  const OpenFile file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw_file_error("read", path, last_cause());
  std::vector<char> piece(std::size_t{1} << 16);
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get())) take({piece.data(), size});
  if (std::ferror(file.get()) != 0) throw_file_error("read", path, last_cause());
}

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

  const fs::path draft = target.parent_path() / fmt::format(".reweave-{}.partial", ::gettid());
  fs::remove(draft, error);
  const OpenFile file(std::fopen(draft.c_str(), "wbxe"), std::fclose);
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
    if (bytes > max_bytes) throw_file_error("read", path, fmt::format("it passes the limit of {} bytes", max_bytes));
  };
  std::error_code has_no_size;
  const std::uint64_t size = fs::file_size(path, has_no_size);
  if (!has_no_size) require_within_limit(size);
  std::string contents;
  read_in_pieces(path, [&](std::string_view piece) {
    require_within_limit(contents.size() + piece.size());
    contents += piece;
  });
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
  if (fs::is_other(path, absent)) {
    const OpenFile device(std::fopen(path.c_str(), "wbe"), std::fclose);
    if (!put(device.get(), contents)) throw_file_error("write", path, last_cause());
  } else {
    replace_file(path, contents);
  }
}

std::string checksum_of_text(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string checksum_of_database(const std::string& path) {
  std::error_code absent;
  if (fs::is_other(path, absent)) throw_file_error("take the checksum of", path, "it is not a regular file");
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
  XXH3_64bits_reset(state.get());
  const auto add = [&](std::string_view piece) { XXH3_64bits_update(state.get(), piece.data(), piece.size()); };
  read_in_pieces(path, add);
  if (fs::is_regular_file(path + "-wal", absent)) read_in_pieces(path + "-wal", add);
  return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace reweave::props
