#pragma once

#include <string>
#include <string_view>

namespace reweave::props {

/// A slower query that means the same as `sql`, and goes round the places where SQLite 3.40 is wrong under any plan.
/// SQLite may refuse it, as when an aggregate ends up in a subquery.
std::string with_detours(std::string_view sql);

}  // namespace reweave::props
