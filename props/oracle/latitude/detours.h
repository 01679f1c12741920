#pragma once

#include <string>
#include <string_view>

namespace reweave::props {

/// `sql`, respelled to go round the places where SQLite 3.40 is wrong under any plan. It is slower, and its columns may
/// have other names. SQLite may refuse it, as when an aggregate ends up in a subquery.
std::string with_detours(std::string_view sql);

}  // namespace reweave::props
