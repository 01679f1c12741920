#pragma once

#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "props/oracle/latitude/doubts/doubts.h"

// The parts of `list_doubts`. Each adds its own kind to `doubts`.

namespace reweave::props {

void doubt_cut(const Select& select, std::vector<Doubt>& doubts);
void doubt_groups_and_windows(const Select& select, const Core& core, std::vector<Doubt>& doubts);
void doubt_distinct(const Select& select, const Core& core, std::vector<Doubt>& doubts);
void doubt_set_operators(const Select& select, std::vector<Doubt>& doubts);

/// SQLite's own plan decides whether it stores a derived table. That shows only where a value does not suit its
/// column's affinity, as after a CAST to NUMERIC or in a compound's later arm.
void doubt_affinity(const Select& select, std::vector<Doubt>& doubts);

/// Two bugs of SQLite 3.40 that leave the answer in doubt whatever the data.
void doubt_misplaced_distinct(const Select& select, std::vector<Doubt>& doubts);

/// How much variation leaves the answer determined. Spelling is harmless when a value goes straight to the output,
/// where the comparison can allow for it.
enum class Harmless { nothing, spelling };

inline constexpr std::string_view respelled_reason =
    "equal values are spelled differently, and either may stand for both";

/// A witness that applies `test`, which ends in a value of `reweave_varies`, to `rows`.
inline std::string rows_where(std::string_view rows, std::string_view test, Harmless harmless) {
  return std::format("SELECT 1 FROM ({}) {} > {}", rows, test, harmless == Harmless::spelling ? 1 : 0);
}

}  // namespace reweave::props
