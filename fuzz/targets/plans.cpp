#include "fuzz/targets/stream_mutation.h"

namespace reweave::fuzz {
namespace {

void draw_generated_case(props::Choices& choices) {
  props::generate_case(choices, props::generate_options(props::Focus::anything));
}

}  // namespace

const Target plans_target{
    [](Input input, const HarnessSource& harness) { return std::optional(harness(std::nullopt).check_bytes(input)); },
    [](Input input, Input other, props::Choices& random) {
      return mutate_stream(draw_generated_case, input, other, random);
    }};

}  // namespace reweave::fuzz
