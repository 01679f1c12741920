#include "engine/sql/bind/context.h"

#include "engine/data/collation.h"

namespace reweave::engine::binder {

ColumnId Context::new_column(Type type, std::string_view label) {
  constexpr std::size_t first_number = 1000;
  return query_.add_column(
      label.empty() ? "Expr" + std::to_string(first_number + query_.columns.size()) : std::string(label), type);
}

void Context::note_names(std::span<const std::string> names) {
  for (const std::string& name : names) folded_names_.insert(collation_key(name, Collation::nocase));
}

bool Context::mentions(std::string_view name) const {
  return folded_names_.contains(collation_key(name, Collation::nocase));
}

void Context::count_terms(std::size_t terms, std::size_t offset) {
  terms_ += terms;
  if (terms_ > max_terms) refuse_size(offset, max_terms, "terms");
}

void Context::count_source(std::size_t offset) {
  if (++sources_ > max_sources) refuse_size(offset, max_sources, "SELECTs and tables");
}

}  // namespace reweave::engine::binder
