#include "cli/commands/commands.h"

int main(int argc, char** argv) {
  using namespace reweave::cli;
  Commands commands;
  for (const auto make : {
           make_run_command,
           make_explain_command,
           make_check_command,
           make_replay_command,
           make_view_command,
           make_props_command,
           make_shrink_command,
           make_slt_command,
           make_fuzz_command,
           make_report_command,
           make_route_command,
           make_demo_command,
           make_settings_command,
       }) {
    commands.push_back(make());
  }
  commands.push_back(make_reference_command(commands));
  return run_command_line(commands, argc, argv);
}
