#include "cli/frame/command.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <csignal>
#include <format>
#include <limits>
#include <ranges>

#include "cli/frame/duration.h"
#include "cli/frame/terminal.h"
#include "engine/data/spelling.h"

namespace reweave::cli {
namespace {

/// Adds one option to a CLI11 command.
struct OptionBinder {
  CLI::App& app;
  const Option& option;

  template <typename Store>
  CLI::Option* bind(Store store) const {
    return app.add_option_function<std::string>(option.names, store, option.help);
  }

  /// CLI11's own conversion takes -1 for a large number, and 010 for 8.
  template <typename Number, typename Target>
  CLI::Option* bind_number(Target* target) const {
    return bind([target, names = option.names, least = option.least](const std::string& text) {
      Number number = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      if (error != std::errc() || end != text.data() + text.size() || number < least) {
        throw CLI::ValidationError(std::format("{} takes a whole number from {}, not '{}'", names, least, text));
      }
      *target = number;
    });
  }

  CLI::Option* operator()(bool* target) const { return app.add_flag(option.names, *target, option.help); }

  CLI::Option* operator()(std::vector<std::string>* target) const {
    return app.add_option(option.names, *target, option.help)->allow_extra_args(!option.names.starts_with('-'));
  }

  CLI::Option* operator()(std::string* target) const {
    return bind([target](const std::string& text) { *target = text; })->default_str(*target);
  }

  CLI::Option* operator()(std::optional<std::string>* target) const {
    return bind([target](const std::string& text) { *target = text; });
  }

  CLI::Option* operator()(std::optional<Duration>* target) const {
    return bind([target](const std::string& text) { *target = parse_duration(text); });
  }

  template <typename Number>
  CLI::Option* operator()(Number* target) const {
    return bind_number<Number>(target)->default_str(std::to_string(*target));
  }

  template <typename Number>
  CLI::Option* operator()(std::optional<Number>* target) const {
    return bind_number<Number>(target);
  }
};

CLI::App* add_command(CLI::App& program, Command& command) {
  const CommandHelp help = command.help();
  CLI::App* app = program.add_subcommand(help.name, help.summary);
  app->footer(std::format("Examples:\n  {:s}", std::views::join_with(help.examples, std::string_view("\n  "))));
  for (const Option& option : command.options()) {
    CLI::Option* added = std::visit(OptionBinder{*app, option}, option.target);
    added->required(option.required)->type_name(option.value_name);
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  }
  return app;
}

void refuse_unknown_command(const std::vector<CLI::App*>& apps, std::string_view typed) {
  std::vector<std::string_view> names;
  names.reserve(apps.size());
  for (const CLI::App* app : apps) names.emplace_back(app->get_name());
  if (typed.starts_with('-') || std::ranges::count(names, typed) > 0) return;
  throw CLI::ValidationError(
      std::format("there is no command '{}'; the nearest is {}", typed, engine::nearest_name(typed, names)));
}

ExitStatus parse_and_run(const Commands& commands, int argc, char** argv) {
  CLI::App program(std::string(program_summary), "reweave");
  program.set_version_flag("--version", "reweave " REWEAVE_VERSION);
  program.require_subcommand(0, 1);
  program.footer(
      "Examples:\n"
      "  reweave props --time 60s\n"
      "  reweave check --db shop.db --dop 4 'SELECT city, count(*) FROM customer GROUP BY city'\n"
      "  reweave COMMAND --help\n\n"
      "Exit status: " +
      std::string(exit_status_summary));
  std::vector<CLI::App*> apps;
  for (const auto& command : commands) apps.push_back(add_command(program, *command));
  try {
    if (argc > 1) refuse_unknown_command(apps, argv[1]);
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return ExitStatus::passed;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::format("{}\nRun with --help to see the options.", error.what()));
  }
  for (std::size_t i = 0; i < apps.size(); ++i) {
    if (apps[i]->parsed()) return commands[i]->run();
  }
  print_notice(program.help());
  return ExitStatus::bad_input;
}

}  // namespace

int run_command_line(const Commands& commands, int argc, char** argv) {
  // Both then show as a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const ExitStatus status = parse_and_run(commands, argc, argv);
    flush_output();
    return static_cast<int>(status);
  } catch (const OutputClosed&) {
    // The reader, such as `head`, has all that it wants, and needs no message. The command still did not finish.
    return static_cast<int>(ExitStatus::bad_input);
  } catch (const std::bad_alloc&) {
    print_notice("reweave: out of memory");
  } catch (const std::exception& error) {
    print_notice(std::format("reweave: {}", error.what()));
  }
  return static_cast<int>(ExitStatus::bad_input);
}

}  // namespace reweave::cli
