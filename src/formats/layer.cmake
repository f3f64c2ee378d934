# This folder is compiled as three files. A single one would be so large that the compiler would stop inlining in the
# loops that read and write terms.
set_target_properties(pleach_formats PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  string(REGEX MATCH "/formats/(picture/|sexpr)[^/]*$" part ${source})
  string(MAKE_C_IDENTIFIER "formats_${CMAKE_MATCH_1}" group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
