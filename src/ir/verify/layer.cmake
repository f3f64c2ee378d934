# The pipelines call the verifier, so the two libraries need each other.
target_link_libraries(pleach_ir PUBLIC pleach_verify)

# The fuzzers verify after every pass. Instrumented, the verifier would double the time of their front ends, so it keeps
# only the bounds checks of the standard library.
if(PLEACH_FUZZ)
  target_compile_options(pleach_verify PRIVATE -O2 -fno-sanitize=all)
  target_compile_definitions(pleach_verify PRIVATE PLEACH_ALWAYS_VERIFY)
endif()
