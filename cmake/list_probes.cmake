# Writes OUTPUT, a source file that lists the label of every probe below SOURCES. A probe that never runs cannot
# announce itself, so reports of unreached probes need this.

file(GLOB_RECURSE files "${SOURCES}/*.cpp" "${SOURCES}/*.h")
set(labels "")
foreach(file IN LISTS files)
  file(READ "${file}" text)
  # One call may choose between labels.
  string(REGEX MATCHALL "[^a-z_]probe\\([^;{]*" calls "${text}")
  string(REGEX MATCHALL "\"[^\"]+\"" found "${calls}")
  list(APPEND labels ${found})
endforeach()
list(REMOVE_DUPLICATES labels)
list(SORT labels)
list(JOIN labels ",\n      " labels)

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include <span>
#include <string_view>

namespace reweave::props {

std::span<const std::string_view> known_probes() {
  static constexpr std::string_view labels[] = {
      @labels@};
  return labels;
}

}  // namespace reweave::props
]])
