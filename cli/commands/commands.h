#pragma once

#include <memory>

#include "cli/frame/command.h"

namespace reweave::cli {

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_explain_command();

std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_props_command();
std::unique_ptr<Command> make_shrink_command();

std::unique_ptr<Command> make_slt_command();
std::unique_ptr<Command> make_fuzz_command();
std::unique_ptr<Command> make_report_command();

std::unique_ptr<Command> make_view_command();
std::unique_ptr<Command> make_route_command();
std::unique_ptr<Command> make_demo_command();
std::unique_ptr<Command> make_settings_command();
std::unique_ptr<Command> make_reference_command(const Commands& all);

}  // namespace reweave::cli
