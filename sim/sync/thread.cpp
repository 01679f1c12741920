#include <reweave/sync/thread.h>

#include <exception>
#include <system_error>

namespace reweave::sync {
namespace {

thread::id id_of_task(std::uint32_t task) { return thread::id{std::uint64_t{task} + 1}; }

thread::id id_of_native(std::thread::id native) { return thread::id{std::hash<std::thread::id>()(native)}; }

void demand_joinable(const thread& target) {
  if (!target.joinable()) throw std::system_error(std::make_error_code(std::errc::invalid_argument), "not joinable");
}

}  // namespace

void thread::launch(std::unique_ptr<detail::Entry> entry, Name name, Site site) {
  if (detail::backend != nullptr) {
    state_ = detail::backend->spawn(std::move(entry), name, site);
  } else {
    state_.native = std::thread([owned = std::move(entry)] { owned->run(); });
  }
}

thread& thread::operator=(thread&& other) noexcept {
  drop();
  state_ = std::exchange(other.state_, {});
  return *this;
}

thread::~thread() { drop(); }

void thread::drop() noexcept {
  if (state_.native.joinable()) std::terminate();
  // Outside its run, a task is one that was abandoned, and nothing is left of it to join.
  if (state_.run != 0 && detail::backend != nullptr) detail::backend->drop(state_);
}

thread::id thread::get_id() const noexcept {
  if (state_.run != 0) return id_of_task(state_.task);
  return joinable() ? id_of_native(state_.native.get_id()) : id{};
}

void thread::join(Site site) {
  demand_joinable(*this);
  if (detail::backend != nullptr) {
    detail::backend->join(state_, site);
  } else if (state_.native.joinable()) {
    state_.native.join();
  }
  state_.run = 0;
}

void thread::detach() {
  demand_joinable(*this);
  if (state_.native.joinable()) state_.native.detach();
  state_.run = 0;
}

unsigned thread::hardware_concurrency() noexcept {
  return detail::backend != nullptr ? 4 : std::thread::hardware_concurrency();
}

thread::id this_thread::get_id() noexcept {
  if (detail::backend != nullptr) return id_of_task(detail::backend->current_task());
  return id_of_native(std::this_thread::get_id());
}

}  // namespace reweave::sync
