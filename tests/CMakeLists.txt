find_package(GTest REQUIRED)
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
reweave_tests(expr FOLDERS engine/expr LINK reweave::import SQLite::SQLite3)

reweave_tests(storage FOLDERS engine/storage engine/import LINK reweave::import SQLite::SQLite3)

reweave_tests(operators FOLDERS engine/operators LINK reweave::operators)

reweave_tests(sql FOLDERS engine/sql LINK reweave::sql reweave::import)

reweave_tests(planner FOLDERS engine/plan engine/planner LINK reweave::planner reweave::sql reweave::import)

reweave_tests(execution FOLDERS engine/parallel engine/run LINK reweave::execution reweave::sim)

reweave_tests(reference FOLDERS props/choice props/generate props/oracle LINK reweave::reference)

reweave_tests(layout FOLDERS layout)

reweave_tests(machines FOLDERS props/machines LINK reweave::machines)
