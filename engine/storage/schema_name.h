#pragma once

#include <optional>
#include <string_view>

#include "engine/data/collation.h"

namespace reweave::engine {

/// The two places for tables and views, as in `main.t` and `temp.t`. A bare name is looked up in `temp` first.
enum class SchemaName { main, temp };

inline std::string_view name_of(SchemaName schema) { return schema == SchemaName::temp ? "temp" : "main"; }

inline std::optional<SchemaName> schema_named(std::string_view name) {
  for (const SchemaName schema : {SchemaName::main, SchemaName::temp}) {
    if (same_name(name, name_of(schema))) return schema;
  }
  return std::nullopt;
}

}  // namespace reweave::engine
