#include "tests/support/shell.h"

#include <sys/wait.h>

#include <cstdlib>
#include <format>
#include <nlohmann/json.hpp>

#include "props/io/files.h"
#include "props/io/shell.h"

namespace reweave {

nlohmann::json ShellResult::json() const {
  return nlohmann::json::parse(out.substr(out.rfind('\n', out.size() - 2) + 1));
}

std::ostream& operator<<(std::ostream& stream, const ShellResult& result) {
  return stream << "status " << result.status << "\nstdout:\n" << result.out << "stderr:\n" << result.err;
}

ShellTest::ShellTest() {
  std::string pattern = std::filesystem::temp_directory_path() / "reweave-test-XXXXXX";
  folder_ = ::mkdtemp(pattern.data());
}

ShellTest::~ShellTest() { std::filesystem::remove_all(folder_); }

ShellResult ShellTest::shell(std::string_view script) const {
  write(".script", script);
  const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string command =
      std::format(R"(export CHECKOUT="$PWD" PATH={}:"$PATH"; cd {} && bash .script >.out 2>.err </dev/null)",
                  props::shell_quoted(programs), props::shell_quoted(folder_.string()));
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

void ShellTest::write(const std::string& name, std::string_view contents) const {
  props::write_file(folder_ / name, contents);
}

std::string ShellTest::read(const std::string& name) const { return props::read_file(folder_ / name, UINT32_MAX); }

}  // namespace reweave
