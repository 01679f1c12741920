#include "props/slt/result.h"

#include <nettle/md5.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <format>
#include <memory>

#include "engine/expr/conversion.h"

namespace reweave::props::slt {
namespace {

/// It points into `value`.
engine::Datum datum_of(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return engine::Datum::of_integer(*integer);
  if (const auto* real = std::get_if<double>(&value)) return engine::Datum::of_real(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return engine::Datum::of_text(*text);
  if (const auto* blob = std::get_if<Blob>(&value)) return engine::Datum::of_blob(blob->bytes);
  return {};
}

/// The corpus was written with SQLite's printf, which rounds halves away from zero.
std::string with_three_decimals(double real) {
  const std::unique_ptr<char, void (*)(void*)> text(sqlite3_mprintf("%.3f", real), sqlite3_free);
  if (!text) throw std::bad_alloc();
  return text.get();
}

std::string render_value(const Value& value, char type) {
  const engine::Datum datum = datum_of(value);
  if (datum.is_null()) return "NULL";
  if (type == 'I') return std::to_string(static_cast<std::int32_t>(engine::to_integer(datum)));
  if (type == 'R') return with_three_decimals(engine::to_real(datum));
  std::string text = engine::to_text(datum);
  text.resize(std::min(text.size(), text.find('\0')));
  std::replace_if(text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '@');
  return text.empty() ? "(empty)" : text;
}

}  // namespace

std::vector<std::string> render(std::span<const Row> rows, const QueryRecord& query) {
  std::vector<std::vector<std::string>> rendered(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < query.types.size(); ++i) {
      rendered[row].push_back(render_value(rows[row][i], query.types[i]));
    }
  }
  if (query.sort == SortMode::rows) std::sort(rendered.begin(), rendered.end());
  std::vector<std::string> values;
  for (std::vector<std::string>& row : rendered) std::move(row.begin(), row.end(), std::back_inserter(values));
  if (query.sort == SortMode::values) std::sort(values.begin(), values.end());
  return values;
}

std::string hash_line(std::span<const std::string> values) {
  std::string lines;
  for (const std::string& value : values) lines.append(value).push_back('\n');
  md5_ctx state{};
  std::array<std::uint8_t, MD5_DIGEST_SIZE> digest{};
  md5_init(&state);
  md5_update(&state, lines.size(), reinterpret_cast<const std::uint8_t*>(lines.data()));
  md5_digest(&state, digest.size(), digest.data());
  std::string line = std::format("{} values hashing to ", values.size());
  for (const std::uint8_t byte : digest) line += std::format("{:02x}", byte);
  return line;
}

std::optional<std::string> find_difference(std::span<const std::string> values, const QueryRecord& query) {
  const std::vector<std::string>& expected = query.expected;
  if (expected.size() == 1 && expected.front().contains(" values hashing to ")) {
    const std::string hashed = hash_line(values);
    if (hashed == expected.front()) return std::nullopt;
    return std::format("expected {}, but got {}", expected.front(), hashed);
  }
  if (values.size() != expected.size())
    return std::format("expected {} values, but got {}", expected.size(), values.size());
  const auto [got, wanted] = std::mismatch(values.begin(), values.end(), expected.begin());
  if (got == values.end()) return std::nullopt;
  return std::format("expected {} as value {}, but got {}", *wanted, got - values.begin() + 1, *got);
}

}  // namespace reweave::props::slt
