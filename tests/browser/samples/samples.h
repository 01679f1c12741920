#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/run/profile.h"
#include "props/harness/subject.h"
#include "props/trace/trace.h"

// Real runs for the tests of everything that draws one.

namespace reweave::samples {

/// Means something in HTML, XML, JSON and Graphviz, and nothing inside SQL's single quotes.
inline constexpr std::string_view markup = R"(</script><b id="injected">&amp;\N]]><!--)";

/// A count for each of `keys` keys among `rows` rows, in key order, in parallel and with packets of one row.
props::Case grouped_count(std::uint32_t rows, std::uint32_t keys, std::uint32_t dop);

/// A case with `markup` in the name of its table and column, in a value and in its SQL, and with bytes that are no
/// text.
props::Case markup_case();

/// The cheapest plan, on the random schedule of `seed`.
props::Trace record(const props::Case& sample, std::uint64_t seed = 1);

/// Merging exchanges that wait for each other, with exchange_spill off.
props::Trace deadlock();

/// The failure that comes of running the plan of `other_sql` for the case.
props::Trace wrong_rows(const props::Case& sample, const std::string& other_sql);

/// A plan that has run, to its end or to an error of the query's own.
struct ProfiledPlan {
  explicit ProfiledPlan(props::Planned plan);

  props::Planned planned;
  engine::Profile profile;
  std::uint32_t used_threads = 0;
};

}  // namespace reweave::samples
