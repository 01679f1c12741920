#pragma once

#include <cstdint>

#include "props/choice/choices.h"

namespace reweave::props {

/// Workers that take grants from one page supplier until it is exhausted.
struct SupplierScript {
  std::uint32_t workers = 1;
  std::uint32_t first_page = 0;
  std::uint32_t pages = 0;
  std::uint32_t grant_pages = 1;
};

SupplierScript draw_supplier_script(Choices& choices);

/// A body for the simulator. The model is the set of pages not yet granted.
void run_supplier_machine(const SupplierScript& script);

}  // namespace reweave::props
