find_package(GTest REQUIRED)
find_package(pugixml REQUIRED)
include(GoogleTest)

# reweave_tests(name FOLDERS ... LINK ...) declares the program name_tests, and each of its cases to ctest.
function(reweave_tests name)
  reweave_program(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main)
  # Optimising test code takes far longer than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES TIMEOUT 600)
endfunction()

reweave_tests(sim FOLDERS sim LINK reweave::sim)

reweave_tests(data FOLDERS engine/data LINK reweave::data)

find_package(SQLite3 REQUIRED)
reweave_tests(expr FOLDERS engine/expr LINK reweave::import SQLite3::SQLite3)

reweave_tests(storage FOLDERS engine/storage engine/import LINK reweave::import SQLite3::SQLite3)

reweave_tests(operators FOLDERS engine/operators LINK reweave::operators)

reweave_tests(sql FOLDERS engine/sql LINK reweave::sql reweave::import)

reweave_tests(dialect FOLDERS engine/dialect props/slt LINK reweave::slt)

reweave_tests(planner FOLDERS engine/plan engine/planner LINK reweave::planner reweave::sql reweave::import)

reweave_tests(execution FOLDERS engine/run LINK reweave::execution reweave::sim)

reweave_tests(reference FOLDERS props/choice props/generate props/sqlite props/oracle LINK reweave::reference)

reweave_tests(layout FOLDERS layout)

reweave_tests(machines FOLDERS props/machines LINK reweave::machines)

reweave_tests(suites FOLDERS props/shrink props/suites LINK reweave::suites)
reweave_tests(demos FOLDERS props/demos engine/api LINK reweave::demos)

reweave_tests(command FOLDERS support cli/commands fuzz LINK reweave::campaign reweave::fuzz_targets)
add_dependencies(command_tests reweave)

reweave_tests(harness FOLDERS props/harness props/trace LINK reweave::harness)

reweave_library(sample_traces FOLDERS browser/samples PUBLIC reweave::harness)
reweave_program(write_samples FOLDERS browser/writer LINK reweave::campaign reweave::sample_traces reweave::showplan)
target_compile_options(write_samples PRIVATE -O0)
reweave_tests(view FOLDERS cli/view engine/showplan LINK reweave::view reweave::sample_traces pugixml::pugixml)
include(install/tests.cmake)

add_test(NAME Mutants.AllApply COMMAND ${PROJECT_SOURCE_DIR}/dev mutants --check)

if(REWEAVE_SANITIZE)
  set_source_files_properties(engine/operators/support/heap_meter.cpp PROPERTIES COMPILE_DEFINITIONS REWEAVE_SANITIZED)
endif()
