# tree-sitter, the grammars and their tables. It is a project of its own, so that every build of pleach can share one.
cmake_minimum_required(VERSION 3.25)
project(pleach-grammars C CXX)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(modules ${PROJECT_BINARY_DIR}/node_modules)
set(tree_sitter ${modules}/tree-sitter/vendor/tree-sitter/lib)
file(GLOB grammars CONFIGURE_DEPENDS ${modules}/tree-sitter-*/src/*.c ${modules}/tree-sitter-typescript/t*/src/*.c)
file(GLOB table_sources *.py ../languages/*.toml)
add_custom_command(OUTPUT tables.cpp DEPENDS ${table_sources} package-lock.json
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tables.py ${modules} tables.cpp)

add_library(grammars STATIC ${tree_sitter}/src/lib.c ${grammars} ${PROJECT_BINARY_DIR}/tables.cpp)
set_target_properties(grammars PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(grammars PRIVATE cxx_std_20)
target_include_directories(grammars PRIVATE ../.. ${tree_sitter}/include ${modules}/tree-sitter-typescript/typescript/src)
set_source_files_properties(${tree_sitter}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${tree_sitter}/src)
target_compile_options(grammars PRIVATE -w -fvisibility=hidden $<IF:$<COMPILE_LANGUAGE:C>,-O2,-O0>)
target_compile_definitions(grammars PRIVATE NDEBUG TREE_SITTER_HIDE_SYMBOLS)
