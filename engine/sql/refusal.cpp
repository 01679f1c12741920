#include "engine/sql/refusal.h"

#include "engine/data/error.h"

namespace reweave::engine {

void reject_formatted(std::size_t offset, fmt::string_view cause, fmt::format_args details) {
  throw Error(ErrorKind::bad_sql, fmt::vformat(cause, details), offset);
}

void refuse(std::size_t offset, std::string_view feature) {
  throw Error(ErrorKind::unsupported, fmt::format("{} is not supported", feature), offset);
}

void refuse_size(std::size_t offset, std::size_t limit, std::string_view what) {
  throw Error(ErrorKind::unsupported, fmt::format("the query is past the limit of {} {}", limit, what), offset);
}

}  // namespace reweave::engine
