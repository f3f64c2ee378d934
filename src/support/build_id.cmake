# Writes OUTPUT, which defines build_id as a hash of the files that the file LIST names.
file(READ ${LIST} files)
foreach(file ${files})
  file(SHA1 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 id ${hashes})
file(WRITE ${OUTPUT} "#include \"support/build_id.hpp\"\n\nconst char* const pleach::internal::build_id = \"${id}\";\n")
