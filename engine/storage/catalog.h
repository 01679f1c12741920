#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/storage/load_timer.h"
#include "engine/storage/table.h"

namespace reweave::engine {

/// How tables are cut up, from the settings of the same names.
struct Layout {
  std::uint32_t page_rows = 2048;
  /// Each as `table.column:boundary,boundary,...`, where the table may be `main.t` or `temp.t`. A boundary is a number,
  /// or text with or without single quotes.
  std::vector<std::string> partitions;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// The tables and views of one database, by names in any letter case. All that it loads is kept for later queries.
///
/// Its user serialises calls on it, and the loading calls on its tables. Queries may run meanwhile, and a table may
/// outlive its catalog.
class Catalog {
 public:
  virtual ~Catalog() = default;

  /// Where `name` is looked up when it is written without a schema.
  virtual SchemaName schema_of(std::string_view name) = 0;

  /// Null if there is none. Throws `unsupported` for one that cannot be read, such as a virtual table.
  std::shared_ptr<const Table> find_table(std::string_view name, std::optional<SchemaName> schema = {});

  /// Null if there is none.
  std::shared_ptr<const ViewSchema> find_view(std::string_view name, std::optional<SchemaName> schema = {});

  /// How the database stores text. Its tables hold UTF-8 whatever this is.
  virtual Encoding encoding() = 0;

  /// The names of the tables and views, for suggestions.
  virtual std::vector<std::string> names() = 0;

  /// Applies to tables found from now on; nothing is read again. Throws `bad_input` for a wrong partition setting.
  void set_layout(const Layout& layout);

  LoadTimer& load_timer() { return *timer_; }

 protected:
  virtual std::shared_ptr<TableStore> open_table(std::string_view name, SchemaName schema) = 0;
  virtual std::optional<ViewSchema> open_view(std::string_view name, SchemaName schema) = 0;

  /// Drops all that was loaded, and the layout's partitions.
  void forget();

 private:
  struct Entry {
    std::shared_ptr<TableStore> store;
    std::shared_ptr<const Table> table;
  };

  /// The name is in lower case.
  using Key = std::pair<std::string, SchemaName>;

  Key key_of(std::string_view name, std::optional<SchemaName> schema);
  Key key_of_partitioned(std::string_view written);
  Entry* entry_of(const Key& key);

  Layout layout_;
  std::map<Key, Partitioning> partitionings_;
  std::map<Key, Entry> tables_;
  std::map<Key, std::shared_ptr<const ViewSchema>> views_;
  std::shared_ptr<LoadTimer> timer_ = std::make_shared<LoadTimer>();
};

}  // namespace reweave::engine
