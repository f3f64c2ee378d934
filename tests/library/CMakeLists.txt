# The header-only library. Its tests are all templates, so they are compiled as one file and not optimised.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(library-tests EXCLUDE_FROM_ALL ${sources})
target_link_libraries(library-tests PRIVATE pleach::strategy GTest::gtest_main)
target_compile_options(library-tests PRIVATE -O0 -g0 -Wall -Wextra -Wpedantic -Wconversion -Wshadow
  $<$<BOOL:${PLEACH_WERROR}>:-Werror>)
add_dependencies(test-programs library-tests)
pleach_test(library library-tests --gtest_brief=1)
