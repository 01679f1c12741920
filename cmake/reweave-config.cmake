include(CMakeFindDependencyMacro)

find_dependency(Threads)
find_dependency(Boost 1.74 COMPONENTS context)
include(${CMAKE_CURRENT_LIST_DIR}/reweave-sim.cmake)
