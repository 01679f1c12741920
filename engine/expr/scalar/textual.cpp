// The commonest text functions, on ordinary arguments.

#include <algorithm>

#include "engine/data/collation.h"
#include "engine/data/utf8.h"
#include "engine/expr/scalar/scalar.h"

namespace reweave::engine {
namespace {

Datum concatenate(Data arguments, std::string& scratch) {
  std::string buffers[2];
  const std::string_view left = bytes_of(arguments[0], buffers[0]);
  const std::string_view right = bytes_of(arguments[1], buffers[1]);
  check_text_size(left.size() + right.size());
  return Datum::of_text(scratch.assign(left).append(right));
}

/// A build of SQLite may change the case of letters beyond ASCII.
std::optional<Datum> change_case(Function function, std::string_view text, std::string& scratch) {
  if (!is_plain_ascii(text)) return std::nullopt;
  const char first = function == Function::lower ? 'A' : 'a';
  for (char& byte : scratch.assign(text)) byte = flip_case(byte, first);
  return Datum::of_text(scratch);
}

/// Positions count from 1, or back from the end if negative. A negative length takes what comes before the position.
std::optional<Datum> substring(std::string_view text, Data bounds) {
  const auto is_modest = [](const Datum& bound) {
    return bound.kind() == Datum::Kind::integer && bound.integer() > -longest_text && bound.integer() < longest_text;
  };
  if (!std::ranges::all_of(bounds, is_modest)) return std::nullopt;
  const std::int64_t position = bounds[0].integer();
  const std::int64_t length = bounds.size() == 2 ? bounds[1].integer() : longest_text;
  const std::int64_t anchor = position + (position < 0 ? static_cast<std::int64_t>(count_characters(text)) : -1);
  const auto first = static_cast<std::size_t>(std::max<std::int64_t>(std::min(anchor, anchor + length), 0));
  const auto end = static_cast<std::size_t>(std::max<std::int64_t>(std::max(anchor, anchor + length), 0));
  return Datum::of_text(first_characters(text.substr(first_characters(text, first).size()), end - first));
}

std::optional<Datum> position_in(std::string_view text, const Datum& sought) {
  if (sought.kind() != Datum::Kind::text || !is_plain_ascii(text)) return std::nullopt;
  const std::size_t at = text.find(sought.bytes());
  return Datum::of_integer(at == std::string_view::npos ? 0 : static_cast<std::int64_t>(at) + 1);
}

}  // namespace

std::optional<Datum> apply_textual(Function function, Data arguments, std::string& scratch) {
  if (function == Function::concat) return concatenate(arguments, scratch);
  if (arguments[0].kind() != Datum::Kind::text) return std::nullopt;
  const std::string_view text = arguments[0].bytes();
  if (!is_plain_ascii(text) && (text.contains('\0') || !has_whole_characters(text))) return std::nullopt;
  switch (function) {
    case Function::length:
      return Datum::of_integer(static_cast<std::int64_t>(count_characters(text)));
    case Function::lower:
    case Function::upper:
      return change_case(function, text, scratch);
    case Function::substr:
      return substring(text, arguments.subspan(1));
    case Function::instr:
      return position_in(text, arguments[1]);
    case Function::trim:
      return arguments.size() == 1 ? std::optional(Datum::of_text(without_outer_spaces(text))) : std::nullopt;
    default:
      return std::nullopt;
  }
}

}  // namespace reweave::engine
