# Projects of their own build against reweave, as a user's would.

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
if(REWEAVE_SANITIZE)
  set(sanitizer_flag -fsanitize=${REWEAVE_SANITIZE})
endif()
foreach(component IN ITEMS sim engine)
  add_test(NAME Install.${component} COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix} --component ${component})
  set_tests_properties(Install.${component} PROPERTIES FIXTURES_SETUP installed RESOURCE_LOCK prefix)
endforeach()

# reweave_project_test(name folder [COMPILER ...] [OPTIONS ...] RUN ...) configures and builds the project in `folder`, and
# runs one of its programs. COMPILER holds the options that choose another compiler than this build's.
function(reweave_project_test name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMPILER;OPTIONS;RUN")
  if(NOT arg_COMPILER)
    set(arg_COMPILER -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${sanitizer_flag}")
  endif()
  add_test(
    NAME Install.${name}
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}/${folder} ${CMAKE_CURRENT_BINARY_DIR}/${name}
            --build-generator ${CMAKE_GENERATOR} --build-noclean
            --build-options -DCMAKE_PREFIX_PATH=${prefix} ${arg_COMPILER} ${arg_OPTIONS}
            --test-command ${arg_RUN})
  set_tests_properties(Install.${name} PROPERTIES FIXTURES_REQUIRED installed)
endfunction()

set(without_engine_dependencies -DCMAKE_DISABLE_FIND_PACKAGE_SQLite3=ON)
reweave_project_test(QueueExample examples/queue OPTIONS ${without_engine_dependencies} RUN queue_check)

reweave_project_test(StreamRowsExample examples/stream_rows RUN stream_rows ${PROJECT_SOURCE_DIR}/examples/shop.sql
                     "SELECT 'orders', count(*) FROM orders")
set_tests_properties(Install.StreamRowsExample PROPERTIES PASS_REGULAR_EXPRESSION "orders\t400")

# A user's compiler need not be the one that built the libraries.
find_program(CLANG_COMPILER clang++-22)
if(CLANG_COMPILER AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  reweave_project_test(StreamRowsUnderClang examples/stream_rows COMPILER --toolchain ${PROJECT_SOURCE_DIR}/cmake/clang.cmake
                       RUN stream_rows ${PROJECT_SOURCE_DIR}/examples/shop.sql "SELECT count(*) FROM orders")
  reweave_project_test(QueueUnderClang examples/queue COMPILER --toolchain ${PROJECT_SOURCE_DIR}/cmake/clang.cmake RUN queue_check)
endif()

if(NOT REWEAVE_SANITIZE)
  reweave_project_test(FetchContent tests/install/fetch OPTIONS -DREWEAVE_SOURCE=${PROJECT_SOURCE_DIR} ${without_engine_dependencies}
                       RUN queue_check)
endif()
