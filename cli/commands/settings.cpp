#include <nlohmann/json.hpp>

#include <format>

#include "cli/commands/commands.h"
#include "cli/commands/query_options.h"
#include "cli/frame/terminal.h"
#include "cli/frame/text_table.h"

namespace reweave::cli {
namespace {

class SettingsCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"settings", "List the settings that --set takes, with their defaults", {"reweave settings"}};
  }

  std::vector<Option> options() override { return {{"--json", "", &json_, "One JSON object a setting"}}; }

  ExitStatus run() override {
    const std::vector<std::string> defaults = machine_settings().assignments();
    TextTable table({{"setting"}, {"default"}, {"meaning"}});
    for (const auto& [name, meaning] : engine::list_settings()) {
      std::string value;
      for (const std::string& assignment : defaults) {
        if (assignment.starts_with(std::format("{}=", name))) value = assignment.substr(name.size() + 1);
      }
      if (json_) print_json({{"name", name}, {"default", value}, {"meaning", meaning}});
      table.add_row({std::string(name), value, std::string(meaning)});
    }
    if (!json_) table.print();
    return ExitStatus::passed;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_settings_command() { return std::make_unique<SettingsCommand>(); }

}  // namespace reweave::cli
