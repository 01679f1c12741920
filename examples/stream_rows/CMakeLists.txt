cmake_minimum_required(VERSION 4.4)
project(stream_rows LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(reweave REQUIRED)

add_executable(stream_rows main.cpp)
target_link_libraries(stream_rows PRIVATE reweave::engine)
