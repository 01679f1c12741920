#include "engine/storage/schema.h"

#include <algorithm>

#include "engine/data/collation.h"

namespace reweave::engine {
namespace {

constexpr std::string_view rowid_names[] = {"rowid", "oid", "_rowid_"};

template <typename Named>
std::optional<std::uint32_t> position_of_name(const std::vector<Named>& items, std::string_view name) {
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    if (same_name(items[i].name, name)) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ColumnIndex> TableSchema::find_column(std::string_view column_name) const {
  if (const auto declared = position_of_name(columns, column_name)) return declared;
  const auto is_wanted = [&](std::string_view rowid_name) { return same_name(rowid_name, column_name); };
  return std::any_of(std::begin(rowid_names), std::end(rowid_names), is_wanted) ? rowid : std::nullopt;
}

std::optional<std::uint32_t> TableSchema::find_index(std::string_view index_name) const {
  return position_of_name(indexes, index_name);
}

void TableSchema::add_hidden_rowid() {
  const auto* free_name =
      std::find_if(std::begin(rowid_names), std::end(rowid_names),
                   [&](std::string_view rowid_name) { return !position_of_name(columns, rowid_name); });
  rowid = static_cast<ColumnIndex>(columns.size());
  storage_order = {{.column = *rowid}};
  columns.push_back({.name = std::string(free_name != std::end(rowid_names) ? *free_name : unnameable_rowid),
                     .affinity = Affinity::integer,
                     .not_null = true,
                     .hidden = true});
}

Affinity affinity_of_type_name(std::string_view type_name) {
  const std::string name = collation_key(type_name, Collation::nocase);
  const auto has = [&](std::string_view part) { return name.contains(part); };
  if (has("int")) return Affinity::integer;
  if (has("char") || has("clob") || has("text")) return Affinity::text;
  if (has("blob") || name.empty()) return Affinity::blob;
  return has("real") || has("floa") || has("doub") ? Affinity::real : Affinity::numeric;
}

}  // namespace reweave::engine
