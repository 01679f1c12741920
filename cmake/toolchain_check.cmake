# reweave_find_toolchain_problem(variable) says in `variable` why this toolchain can neither build nor link reweave, or
# leaves it empty. The project and its installed package both ask.
function(reweave_find_toolchain_problem variable)
  set(${variable} "" PARENT_SCOPE)
  if(CMAKE_VERSION VERSION_LESS 4.4)
    set(${variable} "reweave needs CMake 4.4 or later, and this is ${CMAKE_VERSION}." PARENT_SCOPE)
    return()
  endif()

  set(least_GNU 16)
  set(least_Clang 22)
  set(least ${least_${CMAKE_CXX_COMPILER_ID}})
  if(NOT least OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS least)
    set(${variable} "reweave needs GCC 16 or clang 22, or later, and ${CMAKE_CXX_COMPILER} is \
${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Name another with -DCMAKE_CXX_COMPILER." PARENT_SCOPE)
    return()
  endif()

  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    try_compile(has_library SOURCE_FROM_CONTENT library.cpp "#include <version>
      static_assert(_GLIBCXX_RELEASE >= 16);
      int main() {}" NO_CACHE)
    if(NOT has_library)
      set(${variable} "reweave needs the libstdc++ of GCC 16 or later, and ${CMAKE_CXX_COMPILER} finds another. Add \
--gcc-install-dir=FOLDER to CMAKE_CXX_FLAGS, with the folder that `g++ -print-libgcc-file-name` names." PARENT_SCOPE)
    endif()
  endif()
endfunction()
