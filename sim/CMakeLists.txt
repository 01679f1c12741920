find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)

reweave_library(sync FOLDERS sync PUBLIC Threads::Threads)
target_include_directories(reweave_sync PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

reweave_library(sim FOLDERS runtime strategy schedule support PUBLIC reweave::sync PRIVATE Boost::context)
