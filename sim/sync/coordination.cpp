#include <reweave/sync/coordination.h>

#include <stdexcept>

namespace reweave::sync {

void detail::misuse(const char* what) {
  if (backend != nullptr) backend->misuse(what);
  throw std::logic_error(what);
}

void latch::count_down(std::ptrdiff_t count, Site site) {
  const unique_lock lock(state_.guard, site);
  if (count < 0 || count > state_.count) detail::misuse("counted a latch down past zero");
  state_.count -= count;
  if (state_.count == 0) state_.changed.notify_all(site);
}

bool latch::try_wait(Site site) const {
  const unique_lock lock(state_.guard, site);
  return state_.count == 0;
}

void latch::wait(Site site) const {
  unique_lock lock(state_.guard, site);
  state_.changed.wait(lock, [this] { return state_.count == 0; }, site);
}

void latch::arrive_and_wait(std::ptrdiff_t count, Site site) {
  count_down(count, site);
  wait(site);
}

}  // namespace reweave::sync
