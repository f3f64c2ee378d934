target_compile_options(pleach_commands PRIVATE ${lightly_optimised})
if(PLEACH_CODE)
  target_link_libraries(pleach_commands PRIVATE pleach_codemod)
  target_compile_definitions(pleach_commands PUBLIC PLEACH_CODE)
else()
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/source_commands.cpp ${CMAKE_CURRENT_LIST_DIR}/change_prompt.cpp
    PROPERTIES HEADER_FILE_ONLY ON)
endif()
