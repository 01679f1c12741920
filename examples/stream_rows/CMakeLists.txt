cmake_minimum_required(VERSION 3.25)
project(stream_rows LANGUAGES CXX)

find_package(reweave REQUIRED)

add_executable(stream_rows main.cpp)
target_link_libraries(stream_rows PRIVATE reweave::engine)
