#include <unistd.h>

#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/commands/trace_files.h"
#include "cli/frame/terminal.h"
#include "cli/view/view.h"
#include "props/io/files.h"
#include "props/io/readers.h"

namespace reweave::cli {
namespace {

class ViewCommand final : public Command {
 public:
  CommandHelp help() const override {
    return {"view",
            "Draw a trace: its verdict, its plan, and a timeline to step through",
            {"reweave view out/deadlock-3f2a9c01.json -o page.html",
             "reweave view trace.json --format perfetto -o timeline.json"}};
  }

  std::vector<Option> options() override {
    std::vector<Option> options{
        {.names = "-o,--output", .value_name = "FILE", .target = &output_, .help = "Where to write; else stdout"},
        {.names = "--format",
         .value_name = "FORMAT",
         .target = &format_,
         .help = "One page that works offline, or Chrome trace JSON for Perfetto",
         .choices = {"html", "perfetto"}}};
    input_.add_to(options, "The trace to draw");
    return options;
  }

  ExitStatus run() override {
    const props::Trace trace = input_.load();
    const std::string title = std::filesystem::path(input_.path()).filename();
    const std::string text = format_ == "html" ? to_trace_page(trace, title) : to_perfetto(trace, title);
    if (!output_) {
      props::narrow_mode(STDOUT_FILENO, input_.input_paths(trace));
      print(text);
      return ExitStatus::passed;
    }
    props::write_file(*output_, text, input_.input_paths(trace));
    print_notice("wrote " + printable(*output_));
    return ExitStatus::passed;
  }

 private:
  TraceOptions input_;
  std::optional<std::string> output_;
  std::string format_ = "html";
};

}  // namespace

std::unique_ptr<Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace reweave::cli
