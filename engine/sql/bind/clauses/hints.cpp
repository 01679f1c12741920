#include "engine/sql/bind/clauses/hints.h"

#include "engine/data/collation.h"
#include "engine/plan/settings.h"
#include "engine/sql/bind/scalar/literal.h"
#include "engine/sql/refusal.h"

namespace reweave::engine::binder {
namespace {

using logical::Hints;

struct SwitchHint {
  std::string_view name;
  std::optional<std::int64_t> number;
  bool Hints::* flag;
};

constexpr SwitchHint switch_hints[] = {
    {"HASH JOIN", {}, &Hints::hash_join},           {"MERGE JOIN", {}, &Hints::merge_join},
    {"LOOP JOIN", {}, &Hints::loop_join},           {"HASH GROUP", {}, &Hints::hash_group},
    {"ORDER GROUP", {}, &Hints::order_group},       {"FORCE ORDER", {}, &Hints::force_order},
    {"QUERYTRACEON", 8649, &Hints::force_parallel}, {"QUERYTRACEON", 2329, &Hints::no_few_outer_rows},
};

void apply_hint(const syntax::Hint& hint, Hints& hints) {
  const auto& [name, offset] = hint.name;
  const std::optional<std::int64_t> number = hint.number ? small_integer(*hint.number) : std::nullopt;
  if (same_name(name, "MAXDOP")) {
    if (!number || *number < 0 || *number > max_dop) reject(offset, "MAXDOP takes a number from 0 to {}", max_dop);
    hints.max_dop = *number == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(*number));
    return;
  }
  for (const SwitchHint& known : switch_hints) {
    if (same_name(name, known.name) && number == known.number && hint.number.has_value() == number.has_value()) {
      hints.*known.flag = true;
      return;
    }
  }
  reject(offset,
         "no such hint: {}{}; there are MAXDOP n, HASH JOIN, MERGE JOIN, LOOP JOIN, HASH GROUP, ORDER GROUP, "
         "FORCE ORDER, QUERYTRACEON 8649 and QUERYTRACEON 2329",
         name, number ? " " + std::to_string(*number) : "");
}

}  // namespace

Hints bind_hints(std::span<const syntax::Hint> written) {
  Hints hints;
  for (const syntax::Hint& hint : written) apply_hint(hint, hints);
  return hints;
}

}  // namespace reweave::engine::binder
