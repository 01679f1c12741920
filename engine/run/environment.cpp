#include "engine/run/environment.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <system_error>
#include <utility>

#include "engine/data/error.h"

namespace reweave::engine {
namespace {

[[noreturn]] void throw_io_error(std::string_view action, std::error_code cause) {
  throw Error(ErrorKind::io,
              std::format("cannot {} a spill file in the temporary folder (TMPDIR): {}", action, cause.message()));
}

std::error_code last_system_error() { return {errno, std::generic_category()}; }

class TemporaryFile final : public SpillFile {
 public:
  TemporaryFile() {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    if (error) throw_io_error("create", error);
    std::string name = folder / "reweave-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) throw_io_error("create", last_system_error());
    ::unlink(name.c_str());
  }

  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() override { ::close(descriptor_); }

  std::uint64_t append(std::string_view bytes) override {
    transfer("write", ::pwrite, bytes.data(), bytes.size(), size_);
    return std::exchange(size_, size_ + bytes.size());
  }

  std::string read(std::uint64_t offset, std::size_t size) override {
    std::string bytes(size, '\0');
    transfer("read", ::pread, bytes.data(), size, offset);
    return bytes;
  }

 private:
  /// Repeats `call` until it has moved every byte.
  template <typename Call, typename Byte>
  void transfer(std::string_view action, Call call, Byte* bytes, std::size_t size, std::uint64_t offset) const {
    for (std::size_t done = 0; done < size;) {
      const ssize_t moved = call(descriptor_, bytes + done, size - done, static_cast<off_t>(offset + done));
      if (moved < 0 && errno == EINTR) continue;
      if (moved <= 0)
        throw_io_error(action, moved < 0 ? last_system_error() : std::make_error_code(std::errc::io_error));
      done += static_cast<std::size_t>(moved);
    }
  }

  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace

std::unique_ptr<SpillFile> Environment::create_spill_file() { return std::make_unique<TemporaryFile>(); }

}  // namespace reweave::engine
