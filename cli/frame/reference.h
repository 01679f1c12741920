#pragma once

#include <string>

#include "cli/frame/command.h"

// The commands and their options, in the forms that other programs read.

namespace reweave::cli {

std::string to_man_page(const Commands& commands);
std::string to_markdown(const Commands& commands);
std::string to_bash_completion(const Commands& commands);

}  // namespace reweave::cli
