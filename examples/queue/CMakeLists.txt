cmake_minimum_required(VERSION 3.25)
project(queue_example LANGUAGES CXX)

find_package(reweave REQUIRED)

add_executable(queue_check queue_check.cpp)
target_link_libraries(queue_check PRIVATE reweave::sim)
