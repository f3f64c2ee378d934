# A project of its own, as a user's would be. Give it -DCMAKE_PREFIX_PATH=WHERE-PLEACH-IS-INSTALLED.
cmake_minimum_required(VERSION 3.25)
project(engine_example LANGUAGES CXX)
find_package(pleach REQUIRED)

add_executable(engine-example main.cpp)
target_link_libraries(engine-example PRIVATE pleach::pleach)
