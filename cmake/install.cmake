# What `cmake --install` puts in place, and what `find_package(reweave)` then finds.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/reweave)

install(TARGETS reweave_sync reweave_sim EXPORT reweave-sim COMPONENT sim)
install(DIRECTORY sim/include/ TYPE INCLUDE COMPONENT sim)
install(EXPORT reweave-sim NAMESPACE reweave:: DESTINATION ${package_dir} COMPONENT sim)

write_basic_package_version_file(reweave-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/reweave-config.cmake cmake/toolchain_check.cmake ${PROJECT_BINARY_DIR}/reweave-config-version.cmake
        DESTINATION ${package_dir} COMPONENT sim)

if(NOT REWEAVE_ENGINE)
  return()
endif()

foreach(library IN ITEMS data functions expr storage plan operators execution sql planner import engine)
  install(TARGETS reweave_${library} EXPORT reweave-engine COMPONENT engine)
endforeach()
install(DIRECTORY engine/include/ TYPE INCLUDE COMPONENT engine)
install(EXPORT reweave-engine NAMESPACE reweave:: DESTINATION ${package_dir} COMPONENT engine)

if(NOT REWEAVE_TOOLS)
  return()
endif()

install(TARGETS reweave COMPONENT tools)
install(FILES ${PROJECT_BINARY_DIR}/cli/reference.man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME reweave.1 COMPONENT tools)
install(FILES ${PROJECT_BINARY_DIR}/cli/reference.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME reweave COMPONENT tools)
install(FILES CHANGELOG.md README.md TYPE DOC COMPONENT tools)
install(DIRECTORY docs examples TYPE DOC COMPONENT tools)
install(DIRECTORY traces/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/traces COMPONENT tools)
install(PROGRAMS fuzz/cluster/campaign.sbatch DESTINATION ${CMAKE_INSTALL_DATADIR}/reweave COMPONENT tools)

# The fuzz targets come from other builds, which use clang.
install(DIRECTORY ${REWEAVE_FUZZ_FOLDER}/ DESTINATION libexec/reweave USE_SOURCE_PERMISSIONS OPTIONAL COMPONENT tools)
install(CODE "
  if(NOT EXISTS \"${REWEAVE_FUZZ_FOLDER}\")
    message(STATUS \"No fuzz targets to install. They need clang: run ./dev fuzzers, and install again.\")
  endif()" COMPONENT tools)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The reweave maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-context-dev, libsqlite3-dev, llvm-22")
include(CPack)
