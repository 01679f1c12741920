#include "engine/storage/catalog.h"

#include <format>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/expr/conversion.h"
#include "engine/storage/table_store.h"

namespace reweave::engine {
namespace {

/// One `table.column:boundary,boundary,...`.
class PartitionSetting {
 public:
  explicit PartitionSetting(std::string_view text)
      : text_(text), colon_(text.find(':')), dot_(text.rfind('.', colon_)) {
    if (colon_ == std::string_view::npos || dot_ == std::string_view::npos) {
      refuse("write it as table.column:boundary,boundary,...");
    }
  }

  std::string_view table() const { return text_.substr(0, dot_); }

  Partitioning resolve(const TableSchema& schema) const {
    const std::string_view name = text_.substr(dot_ + 1, colon_ - dot_ - 1);
    const std::optional<ColumnIndex> column = schema.find_column(name);
    if (!column) refuse(std::format("no such column: {}", name));
    Partitioning partitioning{*column, schema.columns[*column].collation};
    for (const std::string_view item : items()) {
      Value boundary = boundary_of(item, schema.columns[*column].affinity);
      if (!partitioning.boundaries.empty() &&
          compare(partitioning.boundaries.back().datum(), boundary.datum(), partitioning.collation) >= 0) {
        refuse("the boundaries must ascend");
      }
      partitioning.boundaries.push_back(std::move(boundary));
    }
    return partitioning;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(ErrorKind::bad_input, std::format("partition={}: {}", text_, cause));
  }

 private:
  /// What lies between the commas that are outside quotes.
  std::vector<std::string_view> items() const {
    std::vector<std::string_view> found;
    bool quoted = false;
    for (std::size_t start = colon_ + 1, at = start; at <= text_.size(); ++at) {
      if (at == text_.size() || (text_[at] == ',' && !quoted)) {
        found.push_back(without_outer_spaces(text_.substr(start, at - start)));
        start = at + 1;
      } else if (text_[at] == '\'') {
        quoted = !quoted;
      }
    }
    if (quoted) refuse("a quote is not closed");
    return found;
  }

  Value boundary_of(std::string_view item, Affinity affinity) const {
    if (item.empty()) refuse("a boundary is missing");
    if (!item.starts_with('\'') || !item.ends_with('\'')) {
      return Value(affinity == Affinity::text ? Datum::of_text(item) : with_numeric_affinity(Datum::of_text(item)));
    }
    std::string text;
    for (std::size_t at = 1; at + 1 < item.size(); at += item[at] == '\'' ? 2 : 1) text += item[at];
    return Value::of_text(text);
  }

  std::string_view text_;
  std::size_t colon_;
  std::size_t dot_;
};

}  // namespace

Catalog::Key Catalog::key_of(std::string_view name, std::optional<SchemaName> schema) {
  return {collation_key(name, Collation::nocase), schema ? *schema : schema_of(name)};
}

/// A setting has no quotes, so a table that is itself called `main.t` comes first.
Catalog::Key Catalog::key_of_partitioned(std::string_view written) {
  Key whole = key_of(written, {});
  const std::size_t dot = written.find('.');
  if (dot == std::string_view::npos || entry_of(whole) != nullptr) return whole;
  const std::optional<SchemaName> schema = schema_named(written.substr(0, dot));
  return schema ? key_of(written.substr(dot + 1), schema) : whole;
}

Catalog::Entry* Catalog::entry_of(const Key& key) {
  if (const auto known = tables_.find(key); known != tables_.end()) return &known->second;
  const LoadTimer::Interval loading(*timer_);
  std::shared_ptr<TableStore> store = open_table(key.first, key.second);
  if (!store) return nullptr;
  store->set_timer(timer_);
  return &(tables_[key] = {.store = std::move(store)});
}

std::shared_ptr<const Table> Catalog::find_table(std::string_view name, std::optional<SchemaName> schema) {
  const Key key = key_of(name, schema);
  Entry* entry = entry_of(key);
  if (entry == nullptr) return nullptr;
  if (!entry->table) {
    const auto found = partitionings_.find(key);
    const auto partitioning = found != partitionings_.end() ? std::optional(found->second) : std::nullopt;
    entry->table = std::make_shared<const Table>(entry->store, layout_.page_rows, partitioning);
  }
  return entry->table;
}

std::shared_ptr<const ViewSchema> Catalog::find_view(std::string_view name, std::optional<SchemaName> schema) {
  const Key key = key_of(name, schema);
  if (const auto known = views_.find(key); known != views_.end()) return known->second;
  const LoadTimer::Interval loading(*timer_);
  std::optional<ViewSchema> view = open_view(key.first, key.second);
  if (!view) return nullptr;
  return views_[key] = std::make_shared<const ViewSchema>(*std::move(view));
}

void Catalog::set_layout(const Layout& layout) {
  if (layout == layout_) return;
  if (layout.page_rows == 0) throw Error(ErrorKind::bad_input, "page_rows must be at least 1");
  std::map<Key, Partitioning> partitionings;
  for (const std::string& text : layout.partitions) {
    const PartitionSetting setting(text);
    const Key key = key_of_partitioned(setting.table());
    const Entry* entry = entry_of(key);
    if (entry == nullptr) setting.refuse(std::format("no such table: {}", setting.table()));
    if (!partitionings.emplace(key, setting.resolve(entry->store->schema())).second) {
      setting.refuse("the table is already partitioned");
    }
  }
  layout_ = layout;
  partitionings_ = std::move(partitionings);
  for (auto& [name, entry] : tables_) entry.table = nullptr;
}

void Catalog::forget() {
  layout_.partitions.clear();
  partitionings_.clear();
  tables_.clear();
  views_.clear();
}

}  // namespace reweave::engine
