#include "engine/sql/refusal.h"

#include <format>

#include "engine/data/error.h"

namespace reweave::engine {

void reject_formatted(std::size_t offset, std::string_view cause, std::format_args details) {
  throw Error(ErrorKind::bad_sql, std::vformat(cause, details), offset);
}

void refuse(std::size_t offset, std::string_view feature) {
  throw Error(ErrorKind::unsupported, std::format("{} is not supported", feature), offset);
}

void refuse_size(std::size_t offset, std::size_t limit, std::string_view what) {
  throw Error(ErrorKind::unsupported, std::format("the query is past the limit of {} {}", limit, what), offset);
}

}  // namespace reweave::engine
