find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# The default build verifies the IR of every test, so the sanitizer build need not. That lets it use cached IR.
set(environment
  XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
  PLEACH=$<TARGET_FILE:pleach>
  PLEACH_SANITIZED=$<BOOL:${PLEACH_SANITIZE}>
  PLEACH_CODE=$<BOOL:${PLEACH_CODE}>
  PLEACH_VERIFY_IR=$<NOT:$<BOOL:${PLEACH_SANITIZE}>>
  PYTHONDONTWRITEBYTECODE=1)
if(PLEACH_SANITIZE)
  # ASan finds the same faults without the whole stack of each allocation. A test that is run by hand shows it.
  list(APPEND environment ASAN_OPTIONS=malloc_context_size=2)
endif()

function(pleach_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

# `make` leaves these out; `make test` builds them.
add_custom_target(test-programs)
foreach(kind unit property)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}-tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${kind}-tests PRIVATE pleach_exec GTest::gtest_main)
  set_target_properties(${kind}-tests PROPERTIES UNITY_BUILD ${PLEACH_UNITY})
  target_compile_options(${kind}-tests PRIVATE $<IF:$<BOOL:${PLEACH_SANITIZE}>,-Og,-O1>)
  add_dependencies(test-programs ${kind}-tests)
endforeach()
target_link_libraries(unit-tests PRIVATE pleach_ag)

add_subdirectory(library)
add_subdirectory(ag)

# Optimising generated code takes six times as long as translating it, so the cases and the bulk of the random
# programs go without.
set(unoptimised ${CMAKE_COMMAND} -E env CXX=${CMAKE_CURRENT_SOURCE_DIR}/unoptimised-c++)
pleach_test(unit unit-tests --gtest_brief=1)
pleach_test(property ${unoptimised} $<TARGET_FILE:property-tests> --gtest_brief=1 --gtest_filter=-*Optimised*)
pleach_test(cases ${unoptimised} ${Python3_EXECUTABLE} run)
if(NOT PLEACH_SANITIZE)
  pleach_test(property.optimised property-tests --gtest_brief=1 --gtest_filter=*Optimised*)
endif()
set_tests_properties(cases property PROPERTIES COST 100)

add_executable(engine-tests EXCLUDE_FROM_ALL package/engine_test.cpp package/grammar_test.cpp)
target_link_libraries(engine-tests PRIVATE pleach::pleach GTest::gtest_main)
if(PLEACH_CODE)
  target_sources(engine-tests PRIVATE package/source_jobs_test.cpp)
  target_link_libraries(engine-tests PRIVATE pleach::codemod)
endif()
set_target_properties(engine-tests PROPERTIES UNITY_BUILD ${PLEACH_UNITY})
target_compile_options(engine-tests PRIVATE -O0 -g0)
add_dependencies(test-programs engine-tests)
pleach_test(engine ${unoptimised} $<TARGET_FILE:engine-tests> --gtest_brief=1)

file(GLOB scenarios CONFIGURE_DEPENDS cli/test_*.py)
if(NOT PLEACH_CODE)
  list(FILTER scenarios EXCLUDE REGEX "/test_(docs|grammar_rewrite|layouts|parentheses|reports|rewrite|selection|sites|verify)\\.py$")
  list(FILTER scenarios EXCLUDE REGEX "/test_(examples|gather|interactive|lint|lsp_lint|name_properties|pattern_flags|rule_tests|watching)\\.py$")
endif()
if(PLEACH_SANITIZE)
  list(FILTER scenarios EXCLUDE REGEX "/test_(docs|examples|seeded_mistakes|sprig)\\.py$")  # They check examples; the cases run the same code.
endif()
foreach(scenario ${scenarios})
  cmake_path(GET scenario STEM module)
  string(REPLACE test_ cli. name ${module})
  set(launcher "")
  # The others choose their compiler, or need fast code.
  if(name MATCHES "gather|grammar|interactive|lint|name_|output_files|pattern_flags|rule_tests|sort_checks|trace_page|watching" OR
     (PLEACH_SANITIZE AND
      name MATCHES "drawings|escaping|files|layouts|readings|repl|reports|rewrite|selection|sites|verify"))
    set(launcher ${unoptimised})
  endif()
  pleach_test(${name} ${launcher} ${Python3_EXECUTABLE} -m unittest discover -s cli -p ${module}.py)
endforeach()
