# Tests of generated code, built with pleach_ag as a user would. Optimising it would take longer than it saves.
set(examples ${PROJECT_SOURCE_DIR}/examples/ag)
add_executable(ag-tests EXCLUDE_FROM_ALL generated_test.cpp)
pleach_ag(ag-tests features.ag ${examples}/incremental.ag ${examples}/numbering.ag)
pleach_ag(ag-tests frames.ag OPTIONS --haskellsyntax)
target_link_libraries(ag-tests PRIVATE GTest::gtest_main)
target_compile_options(ag-tests PRIVATE -O0 -g0 -Wall -Wextra -Wpedantic -Wconversion -Wshadow
  $<$<BOOL:${PLEACH_WERROR}>:-Werror>)
add_dependencies(test-programs ag-tests)
pleach_test(ag.generated ag-tests --gtest_brief=1)

add_executable(free-identifiers EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/plt/free_identifiers.cpp)
pleach_ag(free-identifiers ${PROJECT_SOURCE_DIR}/examples/plt/f1wae.ag)
target_compile_options(free-identifiers PRIVATE -O0 -g0)
set_target_properties(free-identifiers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(test-programs free-identifiers)
pleach_test(ag.f1wae free-identifiers)
set_tests_properties(ag.f1wae PROPERTIES
  PASS_REGULAR_EXPRESSION "^free identifier n\nfree identifier x\nfree identifier y\n$")

list(APPEND environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
  "PLEACH_AG_CXX=${CMAKE_CXX_COMPILER} ${PLEACH_RUNTIME_FLAGS}")
pleach_test(ag.random Python3::Interpreter -m unittest test_random)
pleach_test(ag.command Python3::Interpreter -m unittest test_command)
