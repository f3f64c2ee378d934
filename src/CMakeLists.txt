find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Only the headers of these libraries are used, so a compiled executable needs none of them.
add_library(pleach_base INTERFACE)
target_include_directories(pleach_base INTERFACE . ${PROJECT_SOURCE_DIR}/include)
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(pleach_base SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR} ${fmt_headers})
target_compile_definitions(pleach_base INTERFACE XXH_INLINE_ALL)
target_link_libraries(pleach_base INTERFACE Boost::headers)

add_compile_options(-ffunction-sections -Wall -Wextra -Wpedantic -Wconversion -Wshadow
  -Wno-missing-field-initializers $<$<BOOL:${PLEACH_WERROR}>:-Werror>)

# The engine may be linked into a shared library. No symbol of it is replaced there, so calls may still be inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-fno-semantic-interposition)

set(lightly_optimised $<IF:$<BOOL:${PLEACH_SANITIZE}>,-O0,-O1>)

# The standard library and Boost are parsed once for all the layers. GCC accepts the result at any level of
# optimisation, but Clang does not.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(pleach_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(pleach_precompiled PRIVATE pleach_base)
  target_precompile_headers(pleach_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
endif()
function(pleach_use_precompiled_headers target)
  if(TARGET pleach_precompiled)
    target_precompile_headers(${target} REUSE_FROM pleach_precompiled)
  endif()
endfunction()

# Makes the library pleach_NAME of a folder and its subfolders, less those after EXCEPT. It links the libraries after
# USES. Whatever else it needs is in the folder's layer.cmake.
function(pleach_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;EXCEPT")
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(part ${layer_EXCEPT})
    list(FILTER sources EXCLUDE REGEX "/src/${folder}/${part}")
  endforeach()
  add_library(pleach_${name} STATIC ${sources})
  set_target_properties(pleach_${name} PROPERTIES UNITY_BUILD ${PLEACH_UNITY})
  pleach_use_precompiled_headers(pleach_${name})
  list(TRANSFORM layer_USES PREPEND pleach_)
  target_link_libraries(pleach_${name} PUBLIC ${layer_USES})
  include(${folder}/layer.cmake OPTIONAL)
  set(layer_objects ${layer_objects} $<TARGET_OBJECTS:pleach_${name}> PARENT_SCOPE)
endfunction()

pleach_layer(support USES base)
pleach_layer(platform USES support)
pleach_layer(term USES platform)
pleach_layer(formats USES term)
pleach_layer(sdf USES formats)
pleach_layer(runtime USES term)
pleach_layer(primitives USES runtime sdf)
pleach_layer(ir USES runtime sdf EXCEPT verify/)
pleach_layer(ir/verify USES ir)
pleach_layer(engines/vm USES ir)
pleach_layer(engines/native USES ir)
pleach_layer(engines/stepper USES ir)
pleach_layer(trs USES ir)
pleach_layer(stratego USES ir primitives)
pleach_layer(trace USES runtime formats)
pleach_layer(exec USES vm native stepper trs stratego trace)
pleach_layer(api USES exec EXCEPT codemod/ jobs/)
pleach_layer(api/jobs USES api)
pleach_layer(cli USES jobs EXCEPT commands/ lsp/ repl/ main.cpp)

# The work of these libraries takes milliseconds, so optimising them further would only slow the build.
target_compile_options(pleach_jobs PRIVATE ${lightly_optimised})
target_compile_options(pleach_cli PRIVATE ${lightly_optimised})
set_target_properties(pleach_platform pleach_jobs pleach_support PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD_BATCH_SIZE)
  set_target_properties(pleach_ir PROPERTIES UNITY_BUILD_BATCH_SIZE 22)
  set_target_properties(pleach_stratego PROPERTIES UNITY_BUILD_BATCH_SIZE 18)
endif()
target_link_libraries(pleach_formats PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(pleach_platform PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
target_link_libraries(pleach_exec PRIVATE Threads::Threads)
target_link_libraries(pleach_cli PRIVATE CLI11::CLI11)
set_source_files_properties(cli/flags.cpp PROPERTIES COMPILE_DEFINITIONS PLEACH_VERSION="${PROJECT_VERSION}")

# The prelude of generated code is built into pleach.
file(GLOB prelude CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/pleach/detail/*.hpp)
list(FILTER prelude EXCLUDE REGEX /deep_stack.hpp$)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prelude})
foreach(header ${prelude})
  cmake_path(GET header FILENAME name)
  file(READ ${header} text)
  string(APPEND PLEACH_PRELUDE_HEADERS "    {\"${name}\", R\"header(${text})header\"},\n")
endforeach()
configure_file(engines/native/build_facts.cpp.in build_facts.cpp @ONLY)
target_sources(pleach_native PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)

# The Stratego library is built in too.
set(library ${PROJECT_SOURCE_DIR}/lib)
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS ${library}/*.str ${library}/*.txt)
add_custom_command(OUTPUT library_files.cpp DEPENDS stratego/embed_library.cmake ${library_files}
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=${library} -DOUTPUT=library_files.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/stratego/embed_library.cmake)
target_sources(pleach_stratego PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/library_files.cpp)

# What is in the cache is valid only for the sources that made it.
file(GLOB_RECURSE hashed_files CONFIGURE_DEPENDS *.cpp *.hpp)
list(APPEND hashed_files ${prelude} ${library_files})
file(CONFIGURE OUTPUT hashed_files.txt CONTENT "${hashed_files}")
add_custom_command(OUTPUT build_id.cpp DEPENDS support/build_id.cmake ${hashed_files}
  COMMAND ${CMAKE_COMMAND} -DLIST=hashed_files.txt -DOUTPUT=build_id.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/support/build_id.cmake)
target_sources(pleach_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp)

set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/library_files.cpp ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp support/format.cpp  # That file must be the first to include fmt.
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

# This is pleach::pleach. `pleach compile` links it too, and looks for it beside pleach and in ../lib.
add_library(pleach-runtime STATIC ${layer_objects})
set_target_properties(pleach-runtime PROPERTIES LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  EXPORT_NAME pleach)
add_library(pleach::pleach ALIAS pleach-runtime)
target_link_libraries(pleach-runtime INTERFACE pleach::strategy -pthread ${CMAKE_DL_LIBS})

if(PLEACH_CODE)
  add_subdirectory(codemod)
endif()

# The rest is linked only into the command, so that the library needs no libedit. It is position-independent too,
# to share the precompiled headers.
pleach_layer(ag USES platform)
pleach_layer(cli/commands USES cli ag)
pleach_layer(cli/lsp USES cli ag)
pleach_layer(cli/repl USES cli)
target_compile_options(pleach_ag PRIVATE ${lightly_optimised})

unset(CMAKE_POSITION_INDEPENDENT_CODE)
add_executable(pleach cli/main.cpp)
target_link_libraries(pleach PRIVATE pleach_commands pleach_lsp pleach_repl)
set_target_properties(pleach PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} EXPORT_NAME command)
add_dependencies(pleach pleach-runtime)
if(PLEACH_CODE)
  add_dependencies(pleach pleach_grammars)
endif()
if(PLEACH_SANITIZE)
  # The sanitizers' data has a million addresses, and relocating them would take longer than most tests do.
  target_link_options(pleach PRIVATE -no-pie)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set(records ${PROJECT_SOURCE_DIR}/cmake/sanitize/ubsan_records)
    target_sources(pleach PRIVATE ${records}.cpp)
    set_source_files_properties(${records}.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
    target_link_options(pleach PRIVATE LINKER:-T,${records}.ld
      LINKER:--wrap=__asan_register_globals,--wrap=__asan_unregister_globals)
    set_property(TARGET pleach APPEND PROPERTY LINK_DEPENDS ${records}.ld)
  endif()
else()
  # Loading libstdc++ would take longer than a small job does.
  target_link_options(pleach PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
endif()
