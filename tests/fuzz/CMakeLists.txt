find_package(nlohmann_json REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB generators CONFIGURE_DEPENDS ../property/naive.cpp ../property/random_*.cpp)
# Without PLEACH_FUZZ it cannot be linked, and is declared only for clang-tidy.
add_executable(fuzz EXCLUDE_FROM_ALL ${sources} ${generators})
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP fuzz)
set_target_properties(fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(fuzz PRIVATE pleach_exec pleach_ag pleach_codemod pleach_lsp nlohmann_json::nlohmann_json)
if(PLEACH_FUZZ)
  # Only what the product does should count as coverage.
  target_compile_options(fuzz PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
