# For find_package(pleach): the targets pleach::strategy, pleach::pleach and pleach::command, and pleach_ag().
include(${CMAKE_CURRENT_LIST_DIR}/pleach-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/PleachAg.cmake)
