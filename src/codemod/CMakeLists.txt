# Source code as terms. It is linked into the command alone, so the library and compiled executables have none of it.
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
set(PLEACH_GRAMMARS ${PROJECT_BINARY_DIR}/grammars CACHE PATH "Where the grammars are fetched to and built")

# npm only unpacks the packages, whose checksums are in the lock file.
set(modules ${PLEACH_GRAMMARS}/node_modules)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS grammars/package-lock.json)
file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/grammars/package-lock.json lock)
if(NOT EXISTS ${modules}/${lock})
  message(STATUS "pleach: fetching the grammars with npm; -DPLEACH_CODE=OFF builds without them")
  find_program(NPM npm REQUIRED)
  file(COPY grammars/package.json grammars/package-lock.json grammars/.npmrc DESTINATION ${PLEACH_GRAMMARS})
  execute_process(COMMAND ${NPM} ci --prefer-offline --loglevel=error WORKING_DIRECTORY ${PLEACH_GRAMMARS} OUTPUT_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${modules}/${lock})
endif()

set(grammars ${PLEACH_GRAMMARS}/libgrammars.a)
file(GLOB grammar_sources CONFIGURE_DEPENDS grammars/*.* languages/*.toml)
add_custom_command(OUTPUT ${grammars} DEPENDS ${grammar_sources} syntax/table.hpp COMMENT "Building the grammars"
  COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/grammars -B ${PLEACH_GRAMMARS} -G ${CMAKE_GENERATOR}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER} --log-level=WARNING
  COMMAND ${CMAKE_COMMAND} --build ${PLEACH_GRAMMARS})
add_custom_target(pleach_grammars DEPENDS ${grammars})
add_dependencies(pleach pleach_grammars)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../cli/codemod/*.cpp)
add_library(pleach_codemod STATIC ${sources})
target_link_libraries(pleach_codemod PUBLIC pleach_cli PRIVATE ${grammars} Threads::Threads)
set(tree_sitter ${modules}/tree-sitter/vendor/tree-sitter/lib)
target_include_directories(pleach_codemod SYSTEM PRIVATE ${DTL_INCLUDE_DIR} ${tree_sitter}/include ${tree_sitter}/src)

# Three units, which compile side by side.
set_target_properties(pleach_codemod PROPERTIES UNITY_BUILD ${PLEACH_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  if(source MATCHES "/codemod/(syntax|languages|terms|quote)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP terms)
  elseif(source MATCHES "/codemod/(prepare|prepare/conditions|print|check)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP print)
  else()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP jobs)
  endif()
endforeach()
# The speed of a rewrite rests on this code, so it gets more optimisation than the other tools.
target_compile_options(pleach_codemod PRIVATE $<$<NOT:$<BOOL:${PLEACH_SANITIZE}>>:-O2>)

target_link_libraries(pleach PRIVATE pleach_codemod)
target_compile_definitions(pleach PRIVATE PLEACH_CODE)

# The command holds their code, so their notices go with it.
file(GLOB notices RELATIVE ${modules} ${modules}/tree-sitter*/LICENSE)
foreach(notice ${notices})
  cmake_path(GET notice PARENT_PATH package)
  install(FILES ${modules}/${notice} DESTINATION share/doc/pleach/licences RENAME ${package})
endforeach()
install(FILES ${tree_sitter}/src/unicode/LICENSE DESTINATION share/doc/pleach/licences RENAME icu)
