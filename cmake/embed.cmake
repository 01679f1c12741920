# reweave_embed(target function folder) gives `target` the function reweave::cli::`function`, which returns each file
# of `folder` as an Asset (cli/html/page.h). The source is written while configuring, so that it is there to be linted.
function(reweave_embed target function folder)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(assets "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" text)
    string(APPEND assets "      Asset{\"${name}\", R\"asset(${text})asset\"},\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <array>

#include "cli/html/page.h"

namespace reweave::cli {

constexpr std::array @function@_array{
@assets@};

std::span<const Asset> @function@() { return @function@_array; }

}  // namespace reweave::cli
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()
