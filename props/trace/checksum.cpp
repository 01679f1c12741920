#include "props/trace/checksum.h"

#include <xxhash.h>

#include <cstdint>
#include <format>

namespace reweave::props {
namespace {

std::string_view bytes_in(const Null& /*null*/) { return {}; }
std::string_view bytes_in(const std::string& text) { return text; }
std::string_view bytes_in(const Blob& blob) { return blob.bytes; }

template <class Number>
std::string_view bytes_in(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

}  // namespace

std::string checksum_of_text(std::string_view text) {
  return std::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string checksum_of_tables(const Connection& connection, std::string_view sql, Shadowed shadowed) {
  std::uint64_t hash = 0;
  for_each_stored_row(connection, sql, shadowed, [&](const Row& row) {
    for (const Value& value : row) {
      const std::string_view bytes = std::visit([](const auto& held) { return bytes_in(held); }, value);
      hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash + value.index());
    }
  });
  return std::format("{:016x}", hash);
}

}  // namespace reweave::props
