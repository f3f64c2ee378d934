# cmake --build build --target ag-bench && build/bench/ag/ag-bench
set(examples ${PROJECT_SOURCE_DIR}/examples/ag)
add_executable(ag-bench EXCLUDE_FROM_ALL main.cpp)
pleach_ag(ag-bench gather.ag smallest.ag ${examples}/minimum.ag ${examples}/repmin.ag ${examples}/incremental.ag
  INCLUDE_DIRECTORIES ${examples})
