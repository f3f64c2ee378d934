# A project of its own, as a user's would be:
#   cmake -S examples/ag -B build/ag-examples -DPLEACH_EXECUTABLE=$PWD/build/pleach && cmake --build build/ag-examples
cmake_minimum_required(VERSION 3.25)
project(ag_examples LANGUAGES CXX)
include(../../cmake/PleachAg.cmake)

add_executable(ag-examples main.cpp)
pleach_ag(ag-examples minimum.ag repmin.ag numbering.ag two_cells.ag incremental.ag block.ag)
