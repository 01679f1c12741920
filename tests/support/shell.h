#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <ostream>
#include <string>
#include <string_view>

namespace reweave {

struct ShellResult {
  int status = 0;
  std::string out;
  std::string err;

  /// The last line of `out`.
  nlohmann::json json() const;
};

std::ostream& operator<<(std::ostream& stream, const ShellResult& result);

/// A test that types commands into bash, in an empty folder of its own. `reweave` is the one just built, and $CHECKOUT
/// is the root of the source.
class ShellTest : public testing::Test {
 protected:
  ShellTest();
  ~ShellTest() override;

  ShellResult shell(std::string_view script) const;

  void write(const std::string& name, std::string_view contents) const;
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

 private:
  std::filesystem::path folder_;
};

}  // namespace reweave
