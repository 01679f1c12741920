#include <algorithm>

#include <boost/algorithm/hex.hpp>
#include <iterator>
#include "engine/data/collation.h"
#include "engine/expr/conversion.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/expr/scalar/utf8.h"

namespace reweave::engine {
namespace {

bool is_blob(const Datum& datum) { return datum.kind() == Datum::Kind::blob; }

Datum concatenate(Data arguments, std::string& scratch) {
  std::string buffers[2];
  const std::string_view left = bytes_of(arguments[0], buffers[0]);
  const std::string_view right = bytes_of(arguments[1], buffers[1]);
  check_text_size(left.size() + right.size());
  return Datum::of_text(scratch.assign(left).append(right));
}

Datum change_case(Function function, const Datum& datum, std::string& scratch) {
  if (datum.has_bytes()) scratch.assign(datum.bytes());
  if (datum.is_number()) scratch = to_text(datum);
  const char first = function == Function::lower ? 'A' : 'a';
  for (char& byte : scratch) byte = flip_case(byte, first);
  return Datum::of_text(scratch);
}

/// Positions count from 1, or back from the end if negative. A negative length takes what comes before the position.
Datum substring(Data arguments, std::string& scratch) {
  const bool in_bytes = is_blob(arguments[0]);
  const std::string_view text = in_bytes ? arguments[0].bytes() : before_nul(bytes_of(arguments[0], scratch));
  if (in_bytes && text.empty()) return {};
  // SQLite keeps only the low 32 bits of each.
  const std::int64_t position = static_cast<std::int32_t>(to_integer(arguments[1]));
  const std::int64_t length =
      arguments.size() == 3 ? static_cast<std::int32_t>(to_integer(arguments[2])) : longest_text;
  const auto size = [&] { return static_cast<std::int64_t>(in_bytes ? text.size() : count_characters(text)); };
  const std::int64_t anchor = position < 0 ? size() + position : position - 1;
  const auto first = static_cast<std::size_t>(std::max<std::int64_t>(std::min(anchor, anchor + length), 0));
  const auto end = static_cast<std::size_t>(std::max<std::int64_t>(std::max(anchor, anchor + length), 0));
  if (in_bytes) return Datum::of_blob(text.substr(std::min(first, text.size()), end - first));
  return Datum::of_text(first_characters(text.substr(first_characters(text, first).size()), end - first));
}

/// The size of the first character of `set` that passes `test`, or 0.
template <typename Test>
std::size_t size_of_member(std::string_view set, Test test) {
  for (std::size_t size = 0; !set.empty(); set.remove_prefix(size)) {
    size = character_size(set);
    if (test(set.substr(0, size))) return size;
  }
  return 0;
}

Datum trim_text(Function function, Data arguments, std::string& scratch) {
  std::string buffer;
  const std::string_view set = arguments.size() == 2 ? before_nul(bytes_of(arguments[1], buffer)) : " ";
  std::string_view text = bytes_of(arguments[0], scratch);
  const auto leads = [&](std::string_view member) { return text.starts_with(member); };
  const auto trails = [&](std::string_view member) { return text.ends_with(member); };
  if (function != Function::rtrim) {
    while (const std::size_t size = size_of_member(set, leads)) text.remove_prefix(size);
  }
  if (function != Function::ltrim) {
    while (const std::size_t size = size_of_member(set, trails)) text.remove_suffix(size);
  }
  return Datum::of_text(text);
}

Datum replace_all(Data arguments, std::string& scratch) {
  if (arguments[0].is_null() || arguments[1].is_null()) return {};
  std::string buffers[3];
  std::string_view text = bytes_of(arguments[0], buffers[0]);
  const std::string_view target = bytes_of(arguments[1], buffers[1]);
  if (before_nul(target).empty()) return arguments[0].is_number() ? arguments[0] : Datum::of_text(text);
  if (arguments[2].is_null()) return {};
  const std::string_view replacement = bytes_of(arguments[2], buffers[2]);
  scratch.clear();
  for (std::size_t at = text.find(target); at != std::string_view::npos; at = text.find(target)) {
    check_text_size(scratch.size() + text.size() - target.size() + replacement.size());
    scratch.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + target.size());
  }
  return Datum::of_text(scratch.append(text));
}

std::int64_t position_in(const Datum& haystack, const Datum& needle) {
  std::string buffers[2];
  const std::string_view text = bytes_of(haystack, buffers[0]);
  const std::string_view target = bytes_of(needle, buffers[1]);
  const bool in_bytes = is_blob(haystack) && is_blob(needle);
  const auto starts_character = [&](char byte) { return in_bytes || !is_continuation(byte); };
  const std::size_t at = text.find(target);
  if (at == 0) return 1;
  if (at == std::string_view::npos || !starts_character(target[0])) return 0;
  return 1 + std::count_if(text.begin() + 1, text.begin() + at + 1, starts_character);
}

Datum hexadecimal(const Datum& datum, std::string& scratch) {
  std::string buffer;
  const std::string_view bytes = bytes_of(datum, buffer);
  check_text_size(bytes.size() * 2);
  scratch.clear();
  boost::algorithm::hex(bytes, std::back_inserter(scratch));
  return Datum::of_text(scratch);
}

}  // namespace

Datum apply_textual(Function function, Data arguments, std::string& scratch) {
  const Datum& first = arguments[0];
  switch (function) {
    case Function::concat:
      return concatenate(arguments, scratch);
    case Function::type_of: {
      constexpr std::string_view names[] = {"null", "integer", "real", "text", "blob"};
      return Datum::of_text(names[static_cast<std::size_t>(first.kind())]);
    }
    case Function::length:
      return Datum::of_integer(static_cast<std::int64_t>(
          is_blob(first) ? first.bytes().size() : count_characters(before_nul(bytes_of(first, scratch)))));
    case Function::lower:
    case Function::upper:
      return change_case(function, first, scratch);
    case Function::substr:
      return substring(arguments, scratch);
    case Function::replace:
      return replace_all(arguments, scratch);
    case Function::instr:
      return Datum::of_integer(position_in(first, arguments[1]));
    case Function::hex:
      return hexadecimal(first, scratch);
    case Function::unicode: {
      std::string_view text = before_nul(bytes_of(first, scratch));
      return text.empty() ? Datum{} : Datum::of_integer(static_cast<std::int32_t>(take_character(text)));
    }
    default:
      return trim_text(function, arguments, scratch);
  }
}

}  // namespace reweave::engine
