#include "props/suites/streams.h"

#include <rapidcheck.h>

namespace reweave::props {
namespace {

/// Enough for all but the largest cases and their plans, which then end in the simplest choices.
constexpr std::size_t stream_words = 192;

Stream bytes_of(const std::vector<std::uint64_t>& words) {
  Stream bytes;
  bytes.reserve(words.size() * sizeof(std::uint64_t));
  for (const std::uint64_t word : words) {
    for (int shift = 56; shift >= 0; shift -= 8) bytes.push_back(static_cast<std::uint8_t>(word >> shift));
  }
  return bytes;
}

/// Zeroes the tail, and then lowers single bytes. No byte moves, so the choices before a change keep their meaning.
rc::Seq<Stream> simpler_streams(const Stream& stream) {
  std::vector<Stream> simpler;
  for (std::size_t kept = 0; kept < stream.size(); kept += 1 + (kept / 2)) {
    simpler.emplace_back(stream.begin(), stream.begin() + static_cast<std::ptrdiff_t>(kept));
  }
  for (std::size_t i = 0; i < stream.size(); ++i) {
    if (stream[i] > 0) simpler.emplace_back(stream)[i] = 0;
    if (stream[i] > 63) simpler.emplace_back(stream)[i] /= 2;
  }
  return rc::seq::fromContainer(std::move(simpler));
}

}  // namespace

rc::Gen<Stream> streams() {
  // At a size below the nominal one, rapidcheck would leave the high bits of each word empty.
  const auto word = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
  const auto words = rc::gen::container<std::vector<std::uint64_t>>(stream_words, word);
  return rc::gen::noShrink(rc::gen::map(words, bytes_of));
}

Stream draw_stream(std::uint64_t seed) { return streams()(rc::Random(seed)).value(); }

Stream shrink_stream(const Stream& failing, const std::function<bool(const Stream&)>& fails) {
  return rc::shrinkable::findLocalMin(rc::shrinkable::shrinkRecur(failing, &simpler_streams), fails).first;
}

}  // namespace reweave::props
