#pragma once

#include <string>

namespace reweave::props {

/// `word` as a shell would need it, for the commands that reports tell users to type.
std::string shell_quoted(const std::string& word);

}  // namespace reweave::props
