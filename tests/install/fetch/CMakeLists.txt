cmake_minimum_required(VERSION 4.4)
project(fetches_reweave LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(FetchContent)
set(REWEAVE_ENGINE OFF CACHE BOOL "")
FetchContent_Declare(reweave SOURCE_DIR ${REWEAVE_SOURCE})
FetchContent_MakeAvailable(reweave)

add_executable(queue_check ${REWEAVE_SOURCE}/examples/queue/queue_check.cpp)
target_link_libraries(queue_check PRIVATE reweave::sim)
