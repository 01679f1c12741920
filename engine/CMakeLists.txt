find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

reweave_library(data FOLDERS data PUBLIC Boost::headers)
target_include_directories(reweave_data PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(reweave_data SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
reweave_library(functions FOLDERS import/functions PUBLIC reweave::data PRIVATE SQLite3::SQLite3)
reweave_library(expr FOLDERS expr PUBLIC reweave::data reweave::functions)
reweave_library(storage FOLDERS storage PUBLIC reweave::expr)
reweave_library(plan FOLDERS plan PUBLIC reweave::expr reweave::storage PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
reweave_library(operators FOLDERS operators PUBLIC reweave::plan)
# Packing a sum and its error term into one register would make each row wait for the last one's error.
target_compile_options(reweave_operators PRIVATE -fno-tree-slp-vectorize)
reweave_library(execution FOLDERS parallel run PUBLIC reweave::operators reweave::sync)
reweave_library(sql FOLDERS sql PUBLIC reweave::plan)
reweave_library(planner FOLDERS planner PUBLIC reweave::plan)
reweave_library(import FOLDERS import PUBLIC reweave::storage PRIVATE SQLite3::SQLite3)
# The expressions need import/functions, and the rest of import needs the expressions, so they are two libraries.
get_target_property(import_sources reweave_import SOURCES)
list(FILTER import_sources EXCLUDE REGEX "/engine/import/functions/[^/]+$")
set_property(TARGET reweave_import PROPERTY SOURCES ${import_sources})
reweave_library(engine FOLDERS api PUBLIC reweave::execution reweave::sql reweave::planner reweave::import)

if(REWEAVE_TOOLS)
  find_package(pugixml REQUIRED)
  reweave_library(showplan FOLDERS showplan PUBLIC reweave::execution PRIVATE pugixml::pugixml)
endif()

# At -O2, g++ vectorises only loops whose length it knows.
foreach(target reweave_expr reweave_storage reweave_operators)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
endforeach()

# g++ raises these falsely, where a std::optional or a boost::container::small_vector is moved.
target_compile_options(reweave_operators PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
foreach(target reweave_plan reweave_sql reweave_planner)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
endforeach()
