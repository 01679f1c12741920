#pragma once

#include <string_view>

#include "props/model/database.h"
#include "props/oracle/connection.h"

namespace reweave::props {

/// Every ordinary table and view of the main database. Partial indexes and those on expressions are left out.
Database read_database(const Connection& connection);

/// The tables and views that `sql` names, directly or through a view.
Database read_database(const Connection& connection, std::string_view sql);

/// How many rows `read_database(connection, sql)` would hold, without reading them.
std::size_t count_rows(const Connection& connection, std::string_view sql);

/// The views that `sql` names, directly or through another view.
std::vector<View> read_views(const Connection& connection, std::string_view sql);

}  // namespace reweave::props
