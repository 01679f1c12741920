#include "props/io/readers.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <optional>
#include <system_error>

namespace reweave::props {
namespace {

namespace fs = std::filesystem;

constexpr const char* access_list = "system.posix_acl_access";
constexpr const char* inherited_list = "system.posix_acl_default";

bool has_list(const fs::path& path, const char* list) { return ::getxattr(path.c_str(), list, nullptr, 0) > 0; }

/// Whom a file or folder lets in, as a mask for a file of `group`. `right` is S_IROTH or S_IXOTH.
mode_t mask_of(const fs::path& path, mode_t right, std::optional<gid_t> group) {
  struct stat status{};
  // With an access control list, the bits no longer say who is let in.
  if (::stat(path.c_str(), &status) != 0 || has_list(path, access_list)) return S_IRWXU;
  if ((status.st_mode & (right << 3)) == 0) return S_IRWXU;
  if ((status.st_mode & right) != 0) return ACCESSPERMS;
  return status.st_gid == group ? S_IRWXU | S_IRWXG : S_IRWXU;
}

bool lies_within(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

/// `group` is that of the new file, or nothing if its group bits would let in others too.
mode_t mask_of_inputs(std::span<const std::string> inputs, const fs::path& folder, std::optional<gid_t> group) {
  mode_t mask = ACCESSPERMS;
  for (const std::string& input : inputs) {
    std::error_code nameless;
    const fs::path file = fs::canonical(input, nameless);
    // Nothing is known of what came through a pipe.
    if (!fs::is_regular_file(file, nameless)) return S_IRWXU;
    mask &= mask_of(file, S_IROTH, group);
    // A folder that is above both files guards both.
    for (fs::path above = file.parent_path(); above.has_relative_path() && !lies_within(folder, above);
         above = above.parent_path()) {
      mask &= mask_of(above, S_IXOTH, group);
    }
  }
  return mask;
}

}  // namespace

mode_t widest_mode(const fs::path& folder, std::span<const std::string> inputs) {
  struct stat status{};
  if (::stat(folder.c_str(), &status) != 0 || has_list(folder, inherited_list)) {
    return mask_of_inputs(inputs, folder, std::nullopt);
  }
  return mask_of_inputs(inputs, folder, (status.st_mode & S_ISGID) != 0 ? status.st_gid : ::getegid());
}

void narrow_mode(int descriptor, std::span<const std::string> inputs) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return;
  std::error_code nameless;
  const fs::path file = fs::canonical(std::format("/proc/self/fd/{}", descriptor), nameless);
  const auto group = has_list(file, access_list) ? std::nullopt : std::optional(status.st_gid);
  const mode_t excess = status.st_mode & ACCESSPERMS & ~mask_of_inputs(inputs, file.parent_path(), group);
  if (excess != 0 && ::fchmod(descriptor, status.st_mode & ALLPERMS & ~excess) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make the output as private as its input");
  }
}

}  // namespace reweave::props
