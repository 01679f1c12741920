#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/plan/plan.h"
#include "engine/plan/settings.h"
#include "engine/storage/catalog.h"

namespace reweave::engine {

/// Three tables of a dozen rows:
///   a(id INTEGER PRIMARY KEY, k, v REAL, s TEXT COLLATE NOCASE, m), with indexes on (k, v DESC) and (s);
///   b(id INTEGER PRIMARY KEY, k, w, s TEXT), with an index on (k);
///   c(k, x), a heap.
/// `a` and `c` are range-partitioned by k, at the same boundaries.
Catalog& small_tables();

/// The articles' tables, with fewer rows: products, transactions, periods, orders and skewed.
Catalog& article_tables();

Settings at_dop(std::uint32_t dop);
Settings forced_at_dop(std::uint32_t dop);

/// These validate the plan.
Plan cheapest_plan(Catalog& catalog, std::string_view sql, const Settings& settings = {});
Plan random_plan(Catalog& catalog, std::string_view sql, const Settings& settings, std::uint32_t seed);

/// A line for each operator, with its detail.
std::string outline_of(const Plan& plan);

}  // namespace reweave::engine
