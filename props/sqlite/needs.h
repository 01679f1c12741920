#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "props/model/database.h"

namespace reweave::props {

/// How much of a column a query needs. Each includes those before it.
enum class Need {
  none,
  name,  ///< It must exist, as when a view lists it, but no value of it is read.
  values,
};

struct TableNeeds {
  bool exists = false;
  bool rows = false;
  bool rowids = false;
  std::vector<Need> columns;

  void require(std::size_t column, Need need);
};

/// What SQLite needs of each table of `database` to answer `sql`, which is not run. If SQLite cannot tell, every column
/// must exist, and those that `sql` names are read.
std::vector<TableNeeds> needs_of_query(const Database& database, std::string_view sql);

/// Each token of `sql` as the name that it may be: in lower case and without quotes.
std::vector<std::string> names_in(std::string_view sql);

/// Whether `sql` or a view of `database` may name `index`, as INDEXED BY and hints do.
bool names_index(const Database& database, std::string_view sql, const Index& index);

}  // namespace reweave::props
