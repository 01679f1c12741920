#include "props/machines/supplier_machine.h"

#include <reweave/sim.h>

#include <mutex>
#include <set>
#include <vector>

#include "engine/parallel/page_supplier.h"

namespace reweave::props {

SupplierScript draw_supplier_script(Choices& choices) {
  SupplierScript script;
  script.workers = static_cast<std::uint32_t>(choices.between(1, 6));
  script.pages = static_cast<std::uint32_t>(choices.below(24));
  script.first_page = choices.pick({0U, 3U, UINT32_MAX - script.pages});
  script.grant_pages = choices.pick({1U, 2U, 5U, 16U, UINT32_MAX});
  return script;
}

void run_supplier_machine(const SupplierScript& script) {
  const engine::PageRange all{script.first_page, script.first_page + script.pages};
  engine::PageSupplier supplier;
  sync::mutex model_mutex;
  std::set<std::uint32_t> ungranted;
  for (std::uint32_t page = all.first; page < all.end; ++page) ungranted.insert(page);

  const auto take_grants = [&] {
    std::uint32_t reached = all.first;
    while (const auto grant = supplier.next(all, script.grant_pages, script.workers)) {
      sim::require(grant->first < grant->end && grant->end - grant->first <= script.grant_pages,
                   "a grant has a legal size");
      sim::require(grant->first >= std::exchange(reached, grant->end), "a worker's grants ascend");
      const std::lock_guard lock(model_mutex);
      for (std::uint32_t page = grant->first; page < grant->end; ++page) {
        sim::require(ungranted.erase(page) == 1, "a page is granted once, and only from the scan's range");
      }
    }
    sim::require(!supplier.next(all, script.grant_pages, script.workers), "an exhausted supplier stays exhausted");
  };
  std::vector<sync::thread> workers(script.workers);
  for (sync::thread& worker : workers) worker = sync::thread(take_grants);
  for (sync::thread& worker : workers) worker.join();
  sim::require(ungranted.empty(), "every page is granted");
}

}  // namespace reweave::props
