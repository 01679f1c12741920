// The manual's commands run, and its links lead somewhere.

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <sstream>

#include "engine/plan/settings.h"
#include "tests/support/shell.h"

namespace reweave {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::ranges::sort(pages);
  return pages;
}

std::string text_of(const std::string& page) { return (std::ostringstream() << std::ifstream(page).rdbuf()).str(); }

/// The calls of reweave in a page's `sh` and `console` blocks, cut down to a second.
std::vector<std::string> commands_in(const std::string& page) {
  static const std::regex call(R"((?:\$ )?(?:reweave|\./dev run) (.*?)(?: +#.*)?)");
  static const std::regex time_limit(R"(--time \w+)");
  std::vector<std::string> commands;
  std::ifstream lines(page);
  bool in_shell_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) in_shell_block = line == "```sh" || line == "```console";
    std::smatch match;
    if (!in_shell_block || !std::regex_match(line, match, call)) continue;
    std::string command = "reweave " + std::regex_replace(match[1].str(), time_limit, "--time 1s");
    if (command.starts_with("reweave props") &&
        !std::regex_search(command, std::regex("--time|--cases|exchange_spill")))
      command += " --time 1s";
    if (command.starts_with("reweave props") && !command.contains("--seed")) command += " --seed 1";
    if (command.starts_with("reweave fuzz")) command += " --programs programs";
    commands.push_back(command);
  }
  return commands;
}

class ManualPage : public ShellTest, public testing::WithParamInterface<std::string> {};

TEST_P(ManualPage, ShowsCommandsThatRunAndLinksThatExist) {
  // The real fuzz targets need clang.
  write("programs/fast/reweave-fuzz-plans", R"(#!/bin/sh
    cd "$REWEAVE_FUZZ_JOB" && echo '{"cases": 1}' >next && mv next statistics.json
    exec sleep 10)");
  shell(R"(chmod +x programs/fast/*; ln -s "$CHECKOUT"/{examples,traces} .)");
  for (const std::string& command : commands_in(GetParam())) {
    const ShellResult result = shell(command);
    const bool shows_a_failure = command.contains("exchange_spill=off") ||
                                 (command.starts_with("reweave replay") && !command.contains("--nearby"));
    EXPECT_EQ(result.status, shows_a_failure ? 1 : 0) << command << "\n" << result;
  }

  const std::string text = text_of(GetParam());
  const std::regex link(R"(\]\((?!https?:)([^)#]+))");
  for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
    EXPECT_TRUE(std::filesystem::exists(std::filesystem::path(GetParam()).parent_path() / (*match)[1].str()))
        << (*match)[1];
  }
}

INSTANTIATE_TEST_SUITE_P(Manual, ManualPage, testing::ValuesIn(manual_pages()),
                         [](const auto& page) { return std::filesystem::path(page.param).stem().string(); });

using Manual = ShellTest;

TEST_F(Manual, HasCommandsToRun) { EXPECT_GE(commands_in("docs/tutorial.md").size(), 5); }

TEST_F(Manual, ListsTheCommandsAsTheyAre) {
  EXPECT_TRUE(shell("reweave reference markdown").out == text_of("docs/commands.md"))
      << "run: ./dev run reference markdown > docs/commands.md";
}

TEST_F(Manual, ListsEverySetting) {
  for (const engine::SettingHelp& setting : engine::list_settings()) {
    EXPECT_THAT(text_of("docs/settings.md"), testing::HasSubstr("| `" + std::string(setting.name) + "` |"));
  }
}

TEST_F(Manual, CompletesCommandsOptionsAndChoicesInBash) {
  const ShellResult result = shell(R"(source <(reweave reference bash)
    complete_last() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _reweave reweave "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
    complete_last reweave exp; complete_last reweave run --rec; complete_last reweave explain --format sq; complete_last reweave demo sk)");
  EXPECT_EQ(result.out, "explain\n--record\nsqlplan\nskew\n");
}

}  // namespace
}  // namespace reweave
