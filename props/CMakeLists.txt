find_package(SQLite3 REQUIRED)

# The side that says what is right. It never links the engine, so the two cannot share a bug.
reweave_library(reference FOLDERS choice model text sqlite generate oracle PRIVATE SQLite3::SQLite3)

find_package(nlohmann_json REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

reweave_library(harness FOLDERS harness io trace PUBLIC reweave::reference reweave::engine reweave::sim
                nlohmann_json::nlohmann_json PRIVATE ${XXHASH_LIBRARY})

find_library(NETTLE_LIBRARY nettle REQUIRED)
reweave_library(slt FOLDERS slt PUBLIC reweave::harness PRIVATE SQLite3::SQLite3 ${NETTLE_LIBRARY})

reweave_library(machines FOLDERS machines PUBLIC reweave::reference reweave::execution reweave::sim)
reweave_library(demos FOLDERS demos PUBLIC reweave::harness)

file(GLOB_RECURSE engine_files CONFIGURE_DEPENDS ../engine/*.cpp ../engine/*.h)
add_custom_command(
  OUTPUT known_probes.cpp
  COMMAND ${CMAKE_COMMAND} -DSOURCES=${PROJECT_SOURCE_DIR}/engine -DOUTPUT=known_probes.cpp -P
          ${PROJECT_SOURCE_DIR}/cmake/list_probes.cmake
  DEPENDS ${engine_files} ${PROJECT_SOURCE_DIR}/cmake/list_probes.cmake
  DEPENDS_EXPLICIT_ONLY VERBATIM)
target_sources(reweave_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/known_probes.cpp)

reweave_library(shrink FOLDERS crash shrink PUBLIC reweave::harness)

find_package(rapidcheck REQUIRED)
# Its headers use std::aligned_storage, which C++23 deprecates. clang warns of that in the code that instantiates them.
target_compile_options(rapidcheck INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
reweave_library(suites FOLDERS suites PUBLIC reweave::shrink reweave::machines rapidcheck)
