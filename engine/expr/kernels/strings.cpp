// Kernels for the text functions that reports use most, with a column of text and constant options.

#include <algorithm>
#include <limits>

#include "engine/data/utf8.h"
#include "engine/data/vector_writer.h"
#include "engine/expr/kernels/kernels.h"
#include "engine/expr/scalar/decimal.h"
#include "engine/expr/scalar/scalar.h"

namespace reweave::engine {
namespace {

/// `quick(text, element)` writes a row's element, or returns false to leave that row to the scalar function.
template <typename Element, typename Quick>
Vector map_texts(const ExprNode& call, Operands operands, const Vector& texts, Quick quick) {
  VectorWriter writer(call.type, texts.size());
  if (call.function == Function::substr) writer.borrow_from(texts);
  RowByRow slow(call, operands);
  auto* out = writer.values<Element>();
  for (std::uint32_t row = 0; row < texts.size(); ++row) {
    if (texts.is_null(row) || !quick(texts.values<Text>()[row].view(), out[row])) writer.set(row, slow.apply(row));
  }
  return std::move(writer).finish();
}

bool is_positive_constant(const Operand& operand) {
  const Datum& value = operand.constant();
  return operand.is_constant() && value.kind() == Datum::Kind::integer && value.integer() > 0 &&
         value.integer() < longest_text;
}

std::optional<Vector> try_substr(const ExprNode& call, Operands operands) {
  if (!std::all_of(operands.begin() + 1, operands.end(), is_positive_constant)) return std::nullopt;
  const auto first = static_cast<std::size_t>(operands[1].constant().integer() - 1);
  const auto length = static_cast<std::size_t>(operands.size() == 3 ? operands[2].constant().integer() : INT32_MAX);
  return map_texts<Text>(call, operands, operands[0].vector(), [=](std::string_view text, Text& out) {
    text = text.substr(0, first + length);
    out = Text(text.substr(std::min(first, text.size())));
    return is_plain_ascii(text);
  });
}

/// Whether `text` is `YYYY-MM-DD`, perhaps with ` HH:MM:SS`, and exists. The date functions keep that as written.
bool is_plain_date(std::string_view text) {
  const auto is_field = [&](std::size_t at, char before, int least, int most) {
    const int value = (text[at] - '0') * 10 + (text[at + 1] - '0');
    return text[at - 1] == before && is_ascii_digit(text[at]) && is_ascii_digit(text[at + 1]) && value >= least &&
           value <= most;
  };
  const bool has_time = text.size() == 19;
  if (text.size() != 10 && !has_time) return false;
  if (!std::ranges::all_of(text.substr(0, 4), is_ascii_digit) || !is_field(5, '-', 1, 12)) return false;
  // A leap day is left to SQLite.
  static constexpr int month_lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (!is_field(8, '-', 1, month_lengths[(text[5] - '0') * 10 + (text[6] - '1')])) return false;
  return !has_time || (is_field(11, ' ', 0, 23) && is_field(14, ':', 0, 59) && is_field(17, ':', 0, 59));
}

/// For the formats whose result is a part of a plain date.
std::optional<Vector> try_date_part(const ExprNode& call, Operands operands, std::string_view format) {
  struct Part {
    std::string_view format;
    std::size_t first;
    std::size_t size;
  };
  static constexpr Part parts[] = {{"%Y", 0, 4}, {"%Y-%m", 0, 7}, {"%Y-%m-%d", 0, 10},
                                   {"%m", 5, 2}, {"%m-%d", 5, 5}, {"%d", 8, 2}};
  const auto* part =
      std::find_if(std::begin(parts), std::end(parts), [&](const Part& p) { return p.format == format; });
  if (part == std::end(parts)) return std::nullopt;
  return map_texts<Text>(call, operands, operands.back().vector(), [part](std::string_view text, Text& out) {
    if (!is_plain_date(text)) return false;
    out = Text(text.substr(part->first, part->size));
    return true;
  });
}

/// Short texts change within their elements, and need no other memory.
Vector change_cases(const ExprNode& call, Operands operands) {
  const char first = call.function == Function::lower ? 'A' : 'a';
  return map_texts<Text>(call, operands, operands[0].vector(), [first](std::string_view text, Text& out) {
    if (text.size() > Text::inline_capacity || !is_plain_ascii(text)) return false;
    char changed[Text::inline_capacity];
    std::transform(text.begin(), text.end(), changed, [first](char byte) { return flip_case(byte, first); });
    out = Text({changed, text.size()});
    return true;
  });
}

Text joined(const Text& left, const Text& right, VectorWriter& writer) {
  const std::size_t size = std::size_t{left.size()} + right.size();
  if (size <= Text::inline_capacity) return Text::joined_inline(left, right);
  check_text_size(size);
  char* bytes = writer.arena().allocate(size);
  std::ranges::copy(right.view(), std::ranges::copy(left.view(), bytes).out);
  return Text({bytes, size});
}

std::optional<Vector> try_concat(const Operand& left, const Operand& right, std::uint32_t rows) {
  const auto is_text = [](const Operand& operand) {
    return operand.type() == Type::text && !operand.is_null_constant();
  };
  if (!is_text(left) || !is_text(right)) return std::nullopt;
  VectorWriter writer(Type::text, rows);
  left.with_elements<Text>([&](auto lefts) {
    right.with_elements<Text>([&](auto rights) {
      for (std::uint32_t row = 0; row < rows; ++row)
        writer.values<Text>()[row] = joined(lefts[row], rights[row], writer);
    });
  });
  for (const std::uint8_t* nulls : {left.nulls(), right.nulls()}) {
    for (std::uint32_t row = 0; nulls != nullptr && row < rows; ++row) {
      if (nulls[row] != 0) writer.set(row, {});
    }
  }
  return std::move(writer).finish();
}

bool read_digits(std::string_view text, std::int64_t& out) {
  if (text.size() > std::numeric_limits<std::int64_t>::digits10) return false;
  out = 0;
  for (const char digit : text) {
    if (!is_ascii_digit(digit)) return false;
    out = out * 10 + (digit - '0');
  }
  return true;
}

bool is_text_column(const Operand& operand) { return operand.type() == Type::text && !operand.is_constant(); }

}  // namespace

std::optional<Vector> try_strings(const ExprNode& call, Operands operands, std::uint32_t rows) {
  if (call.function == Function::concat) return try_concat(operands[0], operands[1], rows);
  if (call.function == Function::strftime && operands.size() == 2 && is_text_column(operands[1]) &&
      operands[0].is_constant() && operands[0].constant().kind() == Datum::Kind::text) {
    return try_date_part(call, operands, operands[0].constant().bytes());
  }
  if (operands.empty() || !is_text_column(operands[0])) return std::nullopt;
  switch (call.function) {
    case Function::substr:
      return try_substr(call, operands);
    case Function::date:
      return operands.size() == 1 ? try_date_part(call, operands, "%Y-%m-%d") : std::nullopt;
    case Function::lower:
    case Function::upper:
      return change_cases(call, operands);
    case Function::cast_integer:
      return map_texts<std::int64_t>(call, operands, operands[0].vector(), read_digits);
    case Function::length:
      return map_texts<std::int64_t>(call, operands, operands[0].vector(),
                                     [](std::string_view text, std::int64_t& out) {
                                       out = std::ssize(text);
                                       return is_plain_ascii(text);
                                     });
    default:
      return std::nullopt;
  }
}

}  // namespace reweave::engine
