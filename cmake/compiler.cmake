# Chooses the C++ compiler, and refuses one that can't build the core with a message that says what
# can. The core uses C++20, and GCC's vector types and attributes.

function(refuse_compiler cause)
  if(WIN32)
    string(CONCAT cure "On Windows, use the 64-bit g++ of MinGW-w64, version 12 or later, with "
      "POSIX threads: put its folder on the PATH, or name it in the variable CXX. "
      "docs/platforms.md has the steps.")
  else()
    string(CONCAT cure "Use GCC 11, Clang 14, Apple Clang 15 or a later one, for a 64-bit "
      "little-endian processor, and name it in the variable CXX, as in: CXX=g++-12 pip install .")
  endif()
  message(FATAL_ERROR "gamechest can't be built: ${cause}. ${cure}")
endfunction()

# Left to itself, CMake might choose another, or find none and not say which to get.
if(CMAKE_HOST_WIN32 AND NOT CMAKE_CXX_COMPILER AND "$ENV{CXX}" STREQUAL "")
  find_program(CMAKE_CXX_COMPILER g++)
  if(NOT CMAKE_CXX_COMPILER)
    refuse_compiler("g++ is not on the PATH, and Microsoft's compiler won't do")
  endif()
endif()
enable_language(CXX)

set(least_GNU 11)
if(NOT WIN32)
  set(least_Clang 14)
  set(least_AppleClang 15)
endif()
set(least "${least_${CMAKE_CXX_COMPILER_ID}}")
set(compiler "${CMAKE_CXX_COMPILER} (${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION})")
if(NOT least)
  refuse_compiler("${compiler} is not supported")
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS least)
  refuse_compiler("${compiler} is too old")
elseif(CMAKE_SIZEOF_VOID_P EQUAL 4 OR CMAKE_CXX_BYTE_ORDER STREQUAL BIG_ENDIAN)
  refuse_compiler("${compiler} makes 32-bit or big-endian programs")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(CheckCXXSourceCompiles)
if(MINGW)
  set(CMAKE_REQUIRED_FLAGS -Wa,-muse-unaligned-vector-move)
  check_cxx_source_compiles("
    #include <thread>
    int main() { std::thread([] {}).join(); }" GAMECHEST_MINGW_WILL_DO)
  unset(CMAKE_REQUIRED_FLAGS)
  if(NOT GAMECHEST_MINGW_WILL_DO)
    unset(GAMECHEST_MINGW_WILL_DO CACHE)
    refuse_compiler("${compiler} lacks std::thread, or its binutils are older than 2.38")
  endif()
endif()
