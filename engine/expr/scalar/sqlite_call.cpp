#include "engine/expr/scalar/sqlite_call.h"

#include <format>
#include <utility>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/data/utf8.h"
#include "engine/expr/conversion.h"
#include "engine/expr/traits.h"

namespace reweave::engine {
namespace {

std::string formula_of(Function function, std::size_t arguments) {
  const FunctionTraits& traits = traits_of(function);
  if (function == Function::truth) return "NOT NOT ?1";
  if (traits.notation == Notation::infix) return std::format("?1 {} ?2", traits.symbol);
  if (traits.notation == Notation::prefix) return std::format("{}?1", traits.symbol);
  if (traits.notation == Notation::cast) return std::format("CAST(?1 AS {})", traits.symbol);
  std::string formula = std::string(traits.name) + '(';
  for (std::size_t place = 1; place <= arguments; ++place) formula += (place > 1 ? ", ?" : "?") + std::to_string(place);
  return formula + ')';
}

[[noreturn]] void refuse_word(std::string_view word) {
  throw Error(ErrorKind::unsupported,
              std::format("'{}' in a date function is not supported: a result may not depend on the clock or the time "
                          "zone, so write the date out",
                          word));
}

}  // namespace

SqliteCall::SqliteCall(Function function, std::size_t arguments, Encoding encoding)
    : function_(function), encoding_(encoding), formula_(formula_of(function, arguments), encoding) {}

Datum SqliteCall::apply(Data arguments) {
  if (const std::optional<std::size_t> place = traits_of(function_).time_argument) {
    refuse_clock(arguments.subspan(*place));
  }
  return formula_.compute(arguments);
}

void SqliteCall::refuse_clock(Data time_and_modifiers) const {
  // In place of a time, 'subsec' means the present too.
  static constexpr std::string_view times[] = {"now", "subsec", "subsecond"};
  static constexpr std::string_view modifiers[] = {"localtime", "utc"};
  if (time_and_modifiers.empty()) refuse_word("now");
  std::span<const std::string_view> words = times;
  for (const Datum& argument : time_and_modifiers) {
    const std::string decoded = argument.kind() == Datum::Kind::blob ? to_text(argument, encoding_) : std::string();
    const std::string_view text = before_nul(argument.kind() == Datum::Kind::text ? argument.bytes() : decoded);
    for (const std::string_view word : std::exchange(words, modifiers)) {
      if (same_name(text, word)) refuse_word(word);
    }
  }
}

bool window_concat_drops_empty_text() { return SqliteFormula("group_concat('') OVER ()").compute({}).is_null(); }

}  // namespace reweave::engine
