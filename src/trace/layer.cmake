# Embeds the HTML of the trace page in pleach, with its style sheet and its scripts inlined.
set(folder ${CMAKE_CURRENT_LIST_DIR}/page/assets)
set(scripts terms.js neighbourhood.js drawing.js step_list.js main.js)
list(TRANSFORM scripts PREPEND ${folder}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page.html ${folder}/page.css ${scripts})

set(script "")
foreach(file ${scripts})
  file(READ ${file} text)
  string(APPEND script "\n${text}")
endforeach()
file(READ ${folder}/page.css style)
file(READ ${folder}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/page/template.cpp.in page_template.cpp @ONLY)
target_sources(pleach_trace PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
