#include "props/model/value.h"

#include <bit>
#include <cmath>
#include <format>

#include "props/choice/choices.h"

namespace reweave::props {
namespace {

std::string enclose(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

struct LiteralWriter {
  std::string operator()(Null) const { return "NULL"; }
  std::string operator()(std::int64_t integer) const { return std::to_string(integer); }

  std::string operator()(double real) const {
    if (std::isinf(real)) return real > 0 ? "9e999" : "-9e999";
    if (std::abs(real) < 1e16 && real == std::trunc(real)) return std::format("{:.1f}", real);
    const std::string digits = std::format("{}", real);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }

  std::string operator()(const std::string& text) const {
    if (!text.contains('\0')) return enclose(text, '\'');
    return "CAST(" + (*this)(Blob{text}) + " AS TEXT)";
  }

  std::string operator()(const Blob& blob) const {
    std::string literal = "x'";
    for (const char byte : blob.bytes) literal += std::format("{:02x}", static_cast<unsigned char>(byte));
    return literal + '\'';
  }
};

struct PayloadHasher {
  std::uint64_t operator()(Null) const { return 0; }
  std::uint64_t operator()(std::int64_t integer) const { return static_cast<std::uint64_t>(integer); }
  std::uint64_t operator()(double real) const { return real == 0 ? 0 : std::bit_cast<std::uint64_t>(real); }
  std::uint64_t operator()(const std::string& text) const { return std::hash<std::string>{}(text); }
  std::uint64_t operator()(const Blob& blob) const { return (*this)(blob.bytes); }
};

}  // namespace

Value canonical(const Value& value, Collation collation) {
  if (const auto* real = std::get_if<double>(&value)) {
    if (*real >= -0x1p63 && *real < 0x1p63 && *real == std::trunc(*real)) return static_cast<std::int64_t>(*real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    if (collation == Collation::nocase) return lower_case(*text);
    if (collation == Collation::rtrim) return text->substr(0, text->find_last_not_of(' ') + 1);
  }
  return value;
}

Value any_spelling(const Value& value) { return canonical(canonical(value, Collation::nocase), Collation::rtrim); }

std::uint64_t hash_of(const Value& value) {
  return scramble(std::visit(PayloadHasher{}, value) ^ scramble(value.index() + 1));
}

std::uint64_t hash_of(const Row& row) {
  std::uint64_t hash = row.size();
  for (const Value& value : row) hash = scramble(hash + 0x9e3779b97f4a7c15) ^ hash_of(value);
  return scramble(hash);
}

std::string to_sql(const Value& value) { return std::visit(LiteralWriter{}, value); }

std::string to_sql(const Row& row) {
  std::string list;
  for (const Value& value : row) list += (list.empty() ? "" : ", ") + to_sql(value);
  return '(' + list + ')';
}

std::string quote_name(std::string_view name) { return enclose(name, '"'); }

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace reweave::props
