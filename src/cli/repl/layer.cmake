find_library(EDIT_LIBRARY edit REQUIRED)

# Loading it and what it needs would add a quarter to a small job, so their archives are linked if all are there.
foreach(name edit tinfo bsd md)
  find_library(${name}_ARCHIVE lib${name}.a)
  list(APPEND edit_archives ${${name}_ARCHIVE})
endforeach()
if(PLEACH_SANITIZE OR edit_archives MATCHES NOTFOUND)
  target_link_libraries(pleach_repl PRIVATE ${EDIT_LIBRARY})
else()
  target_link_libraries(pleach_repl PRIVATE ${edit_archives})
endif()
target_compile_options(pleach_repl PRIVATE ${lightly_optimised})
