#pragma once

#include <functional>
#include <string_view>

#include "props/model/database.h"
#include "props/sqlite/connection.h"

namespace reweave::props {

/// The ordinary tables and the views that `sql` may name, directly or through a view; all of them if it is empty.
/// Rows are in storage order. Partial indexes and those on expressions are left out.
Database read_database(const Connection& connection, std::string_view sql = {});

/// Whether to take in a table or view of `main` that a temporary one hides.
enum class Shadowed { included, left_out };

/// Visits the definitions of those tables and views, and the tables' rows, without keeping them.
void for_each_stored_row(const Connection& connection, std::string_view sql, Shadowed shadowed,
                         const std::function<void(const Row&)>& visit);

/// How many rows `read_database(connection, sql)` would hold, without reading them.
std::size_t count_rows(const Connection& connection, std::string_view sql);

/// The views that `sql` may name, directly or through another view. One of `main` and a temporary one may share a name.
std::vector<View> read_views(const Connection& connection, std::string_view sql);

}  // namespace reweave::props
