#include "fuzz/targets/exchange_graph.h"
#include "fuzz/targets/stream_mutation.h"

namespace reweave::fuzz {
namespace {

std::optional<props::Report> check_graph(Input input, const HarnessSource& harness) {
  props::Choices choices(input);
  ExchangeGraph graph = draw_exchange_graph(choices);
  props::Subject subject(std::move(graph.equivalent));
  return harness(std::move(graph.plan_json)).check(subject, choices, choices.seed());
}

std::optional<Bytes> mutate_graph(Input input, Input other, props::Choices& random) {
  return mutate_stream([](props::Choices& choices) { draw_exchange_graph(choices); }, input, other, random);
}

}  // namespace

const Target graphs_target{check_graph, mutate_graph};

}  // namespace reweave::fuzz
