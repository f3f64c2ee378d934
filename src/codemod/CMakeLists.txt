# Source code as terms. It is a library of its own, so that pleach::pleach and compiled executables have no tree-sitter.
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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../api/codemod/*.cpp)
add_library(pleach_codemod STATIC ${sources})
target_link_libraries(pleach_codemod PUBLIC pleach_jobs PRIVATE ${grammars} Threads::Threads)
pleach_use_precompiled_headers(pleach_codemod)
set(tree_sitter ${modules}/tree-sitter/vendor/tree-sitter/lib)
target_include_directories(pleach_codemod SYSTEM PRIVATE ${DTL_INCLUDE_DIR} ${tree_sitter}/include ${tree_sitter}/src)

# Four units, which compile side by side.
set_target_properties(pleach_codemod PROPERTIES UNITY_BUILD ${PLEACH_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  if(source MATCHES "/codemod/(syntax|languages|terms|quote)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP terms)
  elseif(source MATCHES "/codemod/(names|imports)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP names)
  elseif(source MATCHES "/codemod/(prepare|prepare/conditions|print|check)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP print)
  else()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP jobs)
  endif()
endforeach()
# The speed of a rewrite rests on this code, so it gets more optimisation than the other tools.
target_compile_options(pleach_codemod PRIVATE $<$<NOT:$<BOOL:${PLEACH_SANITIZE}>>:-O2>)

# This is pleach::codemod.
add_library(pleach-codemod STATIC $<TARGET_OBJECTS:pleach_codemod>)
set_target_properties(pleach-codemod PROPERTIES LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  EXPORT_NAME codemod)
add_library(pleach::codemod ALIAS pleach-codemod)
add_dependencies(pleach-codemod pleach_grammars)
target_link_libraries(pleach-codemod INTERFACE pleach-runtime $<BUILD_INTERFACE:${grammars}>
  $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/libpleach-grammars.a>)
install(TARGETS pleach-codemod EXPORT pleach ARCHIVE DESTINATION lib)
install(FILES ${grammars} DESTINATION lib RENAME libpleach-grammars.a)

# The command and the library contain code of tree-sitter and the grammars, so their licences are installed too.
file(GLOB notices RELATIVE ${modules} ${modules}/tree-sitter*/LICENSE)
foreach(notice ${notices})
  cmake_path(GET notice PARENT_PATH package)
  install(FILES ${modules}/${notice} DESTINATION share/doc/pleach/licences RENAME ${package})
endforeach()
install(FILES ${tree_sitter}/src/unicode/LICENSE DESTINATION share/doc/pleach/licences RENAME icu)
