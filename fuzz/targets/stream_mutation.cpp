#include "fuzz/targets/stream_mutation.h"

#include <algorithm>

namespace reweave::fuzz {
namespace {

/// A stream as its generator read it. Its tail, which the generator left, chooses the plans and seeds the schedules.
struct ReadStream {
  Bytes drawn;
  Bytes tail;
  std::vector<props::Span> spans;

  Input bytes_of(const props::Span& span) const { return Input(drawn).subspan(span.begin, span.end - span.begin); }

  Bytes with(std::size_t begin, std::size_t end, Input replacement) const {
    Bytes bytes(drawn.data(), drawn.data() + begin);
    for (const Input part : {replacement, Input(drawn).subspan(end), Input(tail)}) bytes.append_range(part);
    return bytes;
  }

  Bytes whole() const { return with(0, 0, {}); }
};

Bytes fresh_tail(props::Choices& random) {
  Bytes tail(48);
  for (std::uint8_t& byte : tail) byte = static_cast<std::uint8_t>(random.below(256));
  return tail;
}

ReadStream read_stream(Draw draw, props::Choices choices, Input source) {
  draw(choices);
  const Input drawn = choices.drawn();
  const Input tail = source.subspan(std::min(drawn.size(), source.size()));
  return {{std::from_range, drawn}, {std::from_range, tail}, choices.spans()};
}

ReadStream fresh_stream(Draw draw, props::Choices& random) {
  ReadStream stream = read_stream(draw, props::Choices::from_seed(random.seed()), {});
  stream.tail = fresh_tail(random);
  return stream;
}

Bytes transplant(const ReadStream& stream, const props::Span& span, const ReadStream& donor, props::Choices& random) {
  std::vector<props::Span> alike;
  std::ranges::copy_if(donor.spans, std::back_inserter(alike),
                       [&](const props::Span& each) { return each.kind == span.kind; });
  return alike.empty() ? donor.whole() : stream.with(span.begin, span.end, donor.bytes_of(random.pick(alike)));
}

}  // namespace

std::optional<Bytes> mutate_stream(Draw draw, Input input, Input other, props::Choices& random) {
  enum Mutation : std::size_t { of_bytes, afresh, new_plans, drop, repeat, graft };
  const std::size_t mutation = input.empty() ? afresh : random.weighted({15, 70, 15, 5, 5, 25});
  if (mutation == of_bytes) return std::nullopt;
  if (mutation == afresh) return fresh_stream(draw, random).whole();

  ReadStream stream = read_stream(draw, props::Choices(input), input);
  if (mutation == new_plans || stream.spans.empty()) {
    stream.tail = fresh_tail(random);
    return stream.whole();
  }
  const props::Span span = random.pick(stream.spans);
  if (mutation == drop) return stream.with(span.begin, span.end, {});
  if (mutation == repeat) return stream.with(span.begin, span.begin, stream.bytes_of(span));
  const ReadStream donor = other.empty() ? fresh_stream(draw, random) : read_stream(draw, props::Choices(other), other);
  return transplant(stream, span, donor, random);
}

}  // namespace reweave::fuzz
