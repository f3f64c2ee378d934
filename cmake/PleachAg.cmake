# pleach_ag(<target> <grammar>... [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <flag>...])
#
# Compiles each `name.ag` to a header that the target includes as "name.hpp", and again whenever the grammar or a file
# that it includes changes. It runs the pleach of this build or of the package that was found, and otherwise
# PLEACH_EXECUTABLE, which is sought on the PATH.
function(pleach_ag target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE_DIRECTORIES;OPTIONS")
  if(TARGET pleach)
    set(pleach pleach)
  elseif(TARGET pleach::command)
    set(pleach pleach::command)
  else()
    find_program(PLEACH_EXECUTABLE pleach REQUIRED)
    set(pleach ${PLEACH_EXECUTABLE})
  endif()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND arg_OPTIONS -I ${folder})
  endforeach()

  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${target}-ag)
  file(MAKE_DIRECTORY ${generated})
  foreach(grammar IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH grammar NORMALIZE)
    cmake_path(GET grammar STEM LAST_ONLY name)
    set(header ${generated}/${name}.hpp)
    add_custom_command(OUTPUT ${header} DEPENDS ${pleach} ${grammar} DEPFILE ${header}.d VERBATIM
      COMMAND ${pleach} ag ${grammar} -o ${header} --depfile ${header}.d ${arg_OPTIONS}
      COMMENT "Compiling the attribute grammar ${name}")
    target_sources(${target} PRIVATE ${header})
  endforeach()

  if(TARGET pleach::command)
    get_target_property(headers pleach::strategy HEADER_DIRS)
  else()
    cmake_path(SET headers NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../include)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${generated}> $<BUILD_INTERFACE:${headers}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()
