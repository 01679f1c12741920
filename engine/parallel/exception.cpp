#include "engine/parallel/exception.h"

#include <new>
#include <system_error>

namespace reweave::engine {
namespace {

// Made in advance, since copying an error allocates nothing.
const Error out_of_memory(ErrorKind::out_of_memory, "out of memory; a lower memory_limit makes the query spill sooner");
const Error out_of_threads(ErrorKind::out_of_memory, "the system refuses another thread; a lower DOP needs fewer");

}  // namespace

Error current_exception_as_error() noexcept try {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& unexpected) {
    const auto* refusal = dynamic_cast<const std::system_error*>(&unexpected);
    if (refusal != nullptr && refusal->code() == std::errc::resource_unavailable_try_again) return out_of_threads;
    return {ErrorKind::internal, std::string("internal error: ") + unexpected.what()};
  }
} catch (...) {
  return out_of_memory;
}

}  // namespace reweave::engine
