cmake_minimum_required(VERSION 4.4)
project(
  reweave
  VERSION 0.1.0
  DESCRIPTION "A parallel SQL engine, and the harness that finds its concurrency bugs"
  LANGUAGES CXX)

option(REWEAVE_ENGINE "Build the SQL engine; without it, only sync and sim" ON)
option(REWEAVE_TOOLS "Build the harness and the reweave command" ${PROJECT_IS_TOP_LEVEL})
option(REWEAVE_TESTS "Build the tests" OFF)
option(REWEAVE_BENCH "Build the benchmarks" OFF)
option(REWEAVE_UNITY "Compile each folder as one unit: quicker from cold, slower after an edit" ON)
option(REWEAVE_WERROR "Treat warnings as errors" OFF)
set(REWEAVE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
set(REWEAVE_FUZZ_BUILD "" CACHE STRING "With clang: build the fuzz targets, as this build of them (fast, asan or tsan)")
set(REWEAVE_FUZZ_FOLDER ${PROJECT_SOURCE_DIR}/build/libexec/reweave CACHE PATH "Where all builds put their fuzz targets")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/toolchain_check.cmake)
reweave_find_toolchain_problem(problem)
if(problem)
  message(FATAL_ERROR "${problem}")
endif()

include(GNUInstallDirs)
include(cmake/embed.cmake)
include(cmake/targets.cmake)

add_subdirectory(sim)
if(REWEAVE_ENGINE)
  add_subdirectory(engine)
  if(REWEAVE_TOOLS)
    add_subdirectory(props)
    add_subdirectory(fuzz)
    add_subdirectory(cli)
  endif()
endif()
if(REWEAVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(REWEAVE_BENCH)
  add_subdirectory(bench)
endif()
include(cmake/install.cmake)
