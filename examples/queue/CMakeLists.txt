cmake_minimum_required(VERSION 4.4)
project(queue_example LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(reweave REQUIRED)

add_executable(queue_check queue_check.cpp)
target_link_libraries(queue_check PRIVATE reweave::sim)
