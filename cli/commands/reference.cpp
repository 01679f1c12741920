#include "cli/frame/reference.h"

#include "cli/commands/commands.h"
#include "cli/frame/terminal.h"

namespace reweave::cli {
namespace {

class ReferenceCommand final : public Command {
 public:
  explicit ReferenceCommand(const Commands& all) : all_(all) {}

  CommandHelp help() const override {
    return {"reference",
            "Print every command and option as a man page, as Markdown, or as bash completion",
            {"reweave reference man | man -l -", "source <(reweave reference bash)"}};
  }

  std::vector<Option> options() override {
    return {{"FORMAT", "", &format_, "Which form", true, {"man", "markdown", "bash"}}};
  }

  ExitStatus run() override {
    print(format_ == "man" ? to_man_page(all_) : format_ == "bash" ? to_bash_completion(all_) : to_markdown(all_));
    return ExitStatus::passed;
  }

 private:
  const Commands& all_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Command> make_reference_command(const Commands& all) { return std::make_unique<ReferenceCommand>(all); }

}  // namespace reweave::cli
