#pragma once

#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/plan/plan.h"
#include "engine/showplan/labels.h"

// The small elements of showplan XML. Each `add_` function appends to `parent`.

namespace reweave::engine::sqlplan {

/// An element under construction. All text passes through `displayable`, so the document is always well formed.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  /// Returns the new child.
  Element add(const char* name) { return Element(node_.append_child(name)); }

  Element& set(const char* name, std::string_view text) {
    node_.append_attribute(name) = displayable(text).c_str();
    return *this;
  }

  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Element& set(const char* name, Number number) {
    node_.append_attribute(name) = number;
    return *this;
  }

 private:
  pugi::xml_node node_;
};

/// What the columns that an operator reads are called, by position.
using ColumnNames = std::vector<std::string>;

void add_column(Element parent, std::string_view name);

/// A `ScalarOperator`.
void add_scalar(Element parent, const Expr& expr, const ColumnNames& names);

/// An `OrderBy`, unless there are no keys.
void add_order(Element parent, std::span<const SortKey> keys, const ColumnNames& names);

}  // namespace reweave::engine::sqlplan
