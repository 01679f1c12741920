#include "cli/frame/reference.h"

#include <boost/algorithm/string/replace.hpp>

#include <format>
#include <ranges>

namespace reweave::cli {
namespace {

using boost::replace_all_copy;

std::string usage_of(const Option& option) {
  const std::string names = replace_all_copy(option.names, ",", ", ");
  return option.value_name.empty() ? names : names + " " + option.value_name;
}

std::string meaning_of(const Option& option) {
  return std::format("{}.{}{}", option.help,
                     option.choices.empty() ? "" : std::format(" One of: {:n:}.", option.choices),
                     option.required ? " Required." : "");
}

std::string roff_line(std::string_view text) {
  std::string line(text);
  boost::replace_all(line, "\\", "\\e");
  boost::replace_all(line, "-", "\\-");
  boost::replace_all(line, "'", "\\(aq");
  return "\\&" + line + "\n";
}

}  // namespace

std::string to_man_page(const Commands& commands) {
  std::string page = std::format(
      ".TH REWEAVE 1 \"\" \"reweave {}\"\n.SH NAME\nreweave \\- a parallel SQL engine and its concurrency harness\n"
      ".SH SYNOPSIS\n.B reweave\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}.SH COMMANDS\n",
      REWEAVE_VERSION, roff_line(program_summary));
  for (const auto& command : commands) {
    const CommandHelp help = command->help();
    page += ".SS\n" + roff_line("reweave " + help.name) + roff_line(help.summary + ".");
    for (const Option& option : command->options())
      page += ".TP\n.B " + roff_line(usage_of(option)) + roff_line(meaning_of(option));
    page += ".PP\n.EX\n";
    for (const std::string& example : help.examples) page += roff_line(example);
    page += ".EE\n";
  }
  return page + ".SH EXIT STATUS\n" + roff_line(exit_status_summary);
}

std::string to_markdown(const Commands& commands) {
  std::string page = std::format(
      "# Commands\n\n`reweave reference markdown` writes this page. Results go to stdout and progress to stderr; "
      "`--json` gives\n"
      "one object a line, the last with the totals. `--set` takes the [settings](settings.md).\n\nExit status: {}\n",
      exit_status_summary);
  for (const auto& command : commands) {
    const CommandHelp help = command->help();
    page += std::format("\n## {}\n\n{}.\n\n```\n{:s}\n```\n\n| Option | Meaning |\n|---|---|\n", help.name,
                        help.summary, std::views::join_with(help.examples, '\n'));
    for (const Option& option : command->options()) {
      page += std::format("| `{}` | {} |\n", usage_of(option), replace_all_copy(meaning_of(option), "|", "\\|"));
    }
  }
  return page;
}

std::string to_bash_completion(const Commands& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const auto& command : commands) {
    const std::string& name = names.emplace_back(command->help().name);
    std::string flags = "--help";
    std::string operands;
    for (const Option& option : command->options()) {
      const std::string choices = std::ranges::to<std::string>(std::views::join_with(option.choices, ' '));
      if (!option.names.starts_with('-')) {
        operands += choices;
        continue;
      }
      flags += " " + replace_all_copy(option.names, ",", " ");
      if (option.value_name.empty()) continue;
      cases += std::format("    {0}:{1}:*) words='{2}' ;;\n", name,
                           replace_all_copy(option.names, ",", ":* | " + name + ":"), choices);
    }
    cases += std::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) words='{2}' ;;\n", name, flags, operands);
  }
  return std::format(
      "_reweave() {{\n  local words=''\n  case ${{COMP_WORDS[1]}}:$3:$2 in\n{}  esac\n"
      "  ((COMP_CWORD > 1)) || words='{:s} --help --version'\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
      "\"$2\")\n}}\n"
      "complete -o default -F _reweave reweave\n",
      cases, std::views::join_with(names, ' '));
}

}  // namespace reweave::cli
