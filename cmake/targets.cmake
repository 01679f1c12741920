# How every target of the project is declared. A target is a list of folders and holds each .cpp file below them.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${REWEAVE_WERROR})

if(REWEAVE_SANITIZE)
  add_compile_options(-fsanitize=${REWEAVE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${REWEAVE_SANITIZE})
endif()

# Gives `target` the sources below `folders`, and the project's warnings and include root.
function(reweave_add_folders target folders)
  foreach(folder IN LISTS folders)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    if(NOT sources)
      message(FATAL_ERROR "${target}: there is no .cpp file below ${folder}")
    endif()
    target_sources(${target} PRIVATE ${sources})
    foreach(source IN LISTS sources)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
      cmake_path(GET relative PARENT_PATH parent)
      string(MAKE_C_IDENTIFIER "${parent}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${REWEAVE_UNITY} UNITY_BUILD_MODE GROUP)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(
    ${target}
    PRIVATE -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
            # Designated initialisers leave fields at their defaults on purpose.
            -Wno-missing-field-initializers
            # g++ takes constructor parameters for shadows, and a unity build's sources for headers.
            "$<$<CXX_COMPILER_ID:GNU>:-Wno-shadow;-Wno-subobject-linkage>"
            # Results must not depend on whether the compiler fuses a multiply and an add.
            -ffp-contract=off)
endfunction()

# reweave_library(name FOLDERS ... [PUBLIC ...] [PRIVATE ...]) declares the static library reweave::name.
function(reweave_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
  add_library(reweave_${name} STATIC)
  add_library(reweave::${name} ALIAS reweave_${name})
  set_target_properties(reweave_${name} PROPERTIES EXPORT_NAME ${name})
  reweave_add_folders(reweave_${name} "${arg_FOLDERS}")
  target_link_libraries(reweave_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Small simulated runs spend a sixth of their time in glibc's allocator. A sanitizer brings its own.
add_library(reweave_allocator INTERFACE)
find_library(TCMALLOC_LIBRARY libtcmalloc_minimal.so.4)
if(TCMALLOC_LIBRARY AND NOT REWEAVE_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_libraries(reweave_allocator INTERFACE ${TCMALLOC_LIBRARY})
endif()

# reweave_program(name FOLDERS ... [LINK ...]) declares an executable in the build's bin folder. It carries its own
# standard library, which is newer than that of the systems where it must run.
function(reweave_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINK")
  add_executable(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  reweave_add_folders(${name} "${arg_FOLDERS}")
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
endfunction()
