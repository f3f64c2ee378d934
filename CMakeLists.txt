cmake_minimum_required(VERSION 3.25)
project(pleach VERSION 0.1.0 LANGUAGES CXX)

option(PLEACH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PLEACH_CODE "Build the commands for source code, whose grammars npm fetches" ${PROJECT_IS_TOP_LEVEL})
option(PLEACH_WERROR "Treat warnings in src/ as errors" OFF)
option(PLEACH_SANITIZE "Build everything, generated code too, with ASan and UBSan" OFF)
option(PLEACH_FUZZ "Build tests/fuzz, which needs Clang and PLEACH_SANITIZE" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# A folder is compiled as one file, because its headers take longer than its code.
option(PLEACH_UNITY "Compile each folder's files together; OFF is quicker after a small edit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# GCC otherwise spends a tenth of its time on collecting its own garbage, to save little memory on files this large.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=600000>)

if(PLEACH_SANITIZE)
  set(PLEACH_RUNTIME_FLAGS "-fsanitize=address,undefined -fno-sanitize-recover=all")
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    string(APPEND PLEACH_RUNTIME_FLAGS " -D__SANITIZE_ADDRESS__")  # Only GCC defines it by itself.
  else()
    # The same checks as calls, which compile in less time than they do inline.
    string(APPEND PLEACH_RUNTIME_FLAGS " --param=asan-instrumentation-with-call-threshold=0")
    # UBSan's checks of pointers double the code, and ASan catches a bad access anyway. Clang's builds keep them.
    string(APPEND PLEACH_RUNTIME_FLAGS " -fno-sanitize=null,alignment,pointer-overflow,vptr,object-size")
    # Linked statically, as Clang does, those calls are direct and a program starts sooner. Loaded code calls them too.
    add_link_options(-static-libasan -static-libubsan
      LINKER:--export-dynamic-symbol=__asan_*,--export-dynamic-symbol=__ubsan_*)
    # Little is inlined, so each batch of a folder would compile the same functions of the standard library again.
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  endif()
  string(APPEND CMAKE_CXX_FLAGS " ${PLEACH_RUNTIME_FLAGS}")
endif()
if(PLEACH_FUZZ)
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=fuzzer-no-link")
endif()

add_subdirectory(include)
include(cmake/PleachAg.cmake)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(src)
  include(cmake/Package.cmake)
else()
  # Within another project, pleach::strategy needs nothing. The engine is there if what it needs is.
  foreach(package Boost CLI11 fmt nlohmann_json)
    find_package(${package} QUIET)
  endforeach()
  find_path(XXHASH_INCLUDE_DIR xxhash.h)
  if(Boost_VERSION VERSION_GREATER_EQUAL 1.81 AND CLI11_FOUND AND fmt_FOUND AND nlohmann_json_FOUND
      AND XXHASH_INCLUDE_DIR)
    add_subdirectory(src EXCLUDE_FROM_ALL)
  else()
    message(STATUS "pleach: no pleach::pleach, which needs Boost 1.81, CLI11, fmt, nlohmann_json and xxHash")
  endif()
endif()

if(PLEACH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench/ag)
endif()
if(PLEACH_CODE AND (PLEACH_TESTS OR PLEACH_FUZZ))
  add_subdirectory(tests/fuzz)
endif()
