#pragma once

#include <string_view>

#include <functional>
#include <optional>
#include "props/model/database.h"
#include "props/sqlite/connection.h"

namespace reweave::props {

/// The ordinary tables and the views that `sql` names, directly or through a view; all of them if it is empty.
/// Partial indexes and those on expressions are left out.
Database read_database(const Connection& connection, std::string_view sql = {});

/// The same, unless the query needs what that leaves out.
std::optional<Database> read_stand_in(const Connection& connection, std::string_view sql);

/// Visits the definitions of those tables and views, and the tables' rows, without keeping them.
void for_each_stored_row(const Connection& connection, std::string_view sql,
                         const std::function<void(const Row&)>& visit);

/// How many rows `read_database(connection, sql)` would hold, without reading them.
std::size_t count_rows(const Connection& connection, std::string_view sql);

/// The views that `sql` names, directly or through another view.
std::vector<View> read_views(const Connection& connection, std::string_view sql);

}  // namespace reweave::props
