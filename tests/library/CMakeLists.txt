# The header-only library, and its examples. All of it is templates, so optimising would take several times as long.
function(library_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE pleach::strategy)
  target_compile_options(${name} PRIVATE -O0 -g0 -Wall -Wextra -Wpedantic -Wconversion -Wshadow
    $<$<BOOL:${PLEACH_WERROR}>:-Werror>)
endfunction()

library_program(library-tests library_test.cpp)
add_dependencies(test-programs library-tests)
target_link_libraries(library-tests PRIVATE GTest::gtest_main)
pleach_test(library library-tests --gtest_brief=1)

# docs/library.md shows the output of lambda and imperative, and cli.docs runs them. f1wae checks itself.
library_program(lambda ${PROJECT_SOURCE_DIR}/examples/library/lambda.cpp)
library_program(imperative ${PROJECT_SOURCE_DIR}/examples/library/imperative/main.cpp)
library_program(f1wae ${PROJECT_SOURCE_DIR}/examples/plt/f1wae.cpp)
set_target_properties(lambda imperative f1wae PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# These targets only give the linter their flags; bench/library/run.py builds the benchmarks itself.
library_program(library-passes ${PROJECT_SOURCE_DIR}/bench/library/passes.cpp)
library_program(library-in-place ${PROJECT_SOURCE_DIR}/bench/library/in_place.cpp)

if(NOT PLEACH_SANITIZE)
  add_dependencies(test-programs lambda imperative f1wae)
  pleach_test(library.f1wae f1wae)
  pleach_test(library.compiling Python3::Interpreter test_compiling.py)
endif()
