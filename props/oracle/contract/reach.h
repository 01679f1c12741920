#pragma once

#include <span>
#include <string>

#include "props/oracle/contract/contract.h"
#include "props/oracle/contract/sites.h"

namespace reweave::props {

/// Follows each open site to the query's columns, which have these `names`. `selects` are as `outline_all` gives them.
///
/// A value that is only passed on keeps its freedom. What is computed from it is `unknown`, and if it is tested,
/// grouped or made distinct then the rows are open. Names are matched without their qualifiers, which can only open
/// more.
Contract follow_sites(std::span<const Select> selects, std::span<const Site> sites, std::span<const std::string> names);

}  // namespace reweave::props
