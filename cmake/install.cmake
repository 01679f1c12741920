# What `cmake --install` puts in place, and what `find_package(reweave)` then finds.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/reweave)

install(TARGETS reweave_sync reweave_sim EXPORT reweave-sim COMPONENT sim)
install(DIRECTORY sim/include/ TYPE INCLUDE COMPONENT sim)
install(EXPORT reweave-sim NAMESPACE reweave:: DESTINATION ${package_dir} COMPONENT sim)

write_basic_package_version_file(reweave-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/reweave-config.cmake ${PROJECT_BINARY_DIR}/reweave-config-version.cmake
        DESTINATION ${package_dir} COMPONENT sim)
