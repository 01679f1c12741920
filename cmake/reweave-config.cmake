include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/toolchain_check.cmake)

reweave_find_toolchain_problem(reweave_NOT_FOUND_MESSAGE)
if(reweave_NOT_FOUND_MESSAGE)
  set(reweave_FOUND FALSE)
  return()
endif()

find_dependency(Threads)
find_dependency(Boost 1.74 CONFIG COMPONENTS context)
include(${CMAKE_CURRENT_LIST_DIR}/reweave-sim.cmake)
set(reweave_sync_FOUND TRUE)
set(reweave_sim_FOUND TRUE)

# A user of the simulator alone need not have the engine's dependencies.
find_package(SQLite3 QUIET)
if(SQLite3_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/reweave-engine.cmake OPTIONAL RESULT_VARIABLE reweave_engine_FOUND)
endif()

foreach(component IN LISTS reweave_FIND_COMPONENTS)
  if(reweave_FIND_REQUIRED_${component} AND NOT reweave_${component}_FOUND)
    set(reweave_FOUND FALSE)
    set(reweave_NOT_FOUND_MESSAGE "There is no component ${component}: sync and sim always exist, and engine needs SQLite3.")
  endif()
endforeach()
