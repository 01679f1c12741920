find_package(pugixml REQUIRED)

reweave_library(campaign FOLDERS campaign PUBLIC reweave::harness PRIVATE reweave::showplan pugixml::pugixml)
reweave_library(fuzz_targets FOLDERS targets PUBLIC reweave::harness)

if(NOT REWEAVE_FUZZ_BUILD)
  return()
endif()

reweave_library(fuzz_worker FOLDERS worker PUBLIC reweave::campaign reweave::fuzz_targets reweave::shrink)

if(DEFINED ENV{LIB_FUZZING_ENGINE})
  # As under OSS-Fuzz, where CXXFLAGS instruments everything.
  set(fuzzing_engine $ENV{LIB_FUZZING_ENGINE})
else()
  set(fuzzing_engine -fsanitize=fuzzer)
  # Edges alone, and only the engine's: traced comparisons would cost several times what they find.
  foreach(library IN ITEMS expr storage plan operators execution sql planner)
    target_compile_options(reweave_${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    target_link_options(reweave_${library} INTERFACE $<BUILD_INTERFACE:-fsanitize=fuzzer-no-link>)
  endforeach()
endif()

if(REWEAVE_FUZZ_BUILD STREQUAL "coverage")
  foreach(library IN ITEMS operators execution planner)
    target_compile_options(reweave_${library} PRIVATE -fprofile-instr-generate -fcoverage-mapping)
    target_link_options(reweave_${library} INTERFACE $<BUILD_INTERFACE:-fprofile-instr-generate>)
  endforeach()
endif()

add_custom_target(fuzzers ALL COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/corpus
                                  ${REWEAVE_FUZZ_FOLDER}/corpus)
foreach(name IN ITEMS plans graphs sql traces)
  set(program reweave-fuzz-${name})
  reweave_program(${program} LINK reweave_allocator reweave::fuzz_worker ${fuzzing_engine})
  target_sources(${program} PRIVATE entry.cpp)
  target_compile_definitions(${program} PRIVATE REWEAVE_FUZZ_TARGET=${name}_target REWEAVE_FUZZ_TARGET_NAME="${name}"
                                                REWEAVE_FUZZ_BUILD="${REWEAVE_FUZZ_BUILD}")
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${REWEAVE_FUZZ_FOLDER}/${REWEAVE_FUZZ_BUILD})
  add_dependencies(fuzzers ${program})
endforeach()
