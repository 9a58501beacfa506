# Writes OUTPUT, a header with a hash of the engine's source. Images from other source are rebuilt, not trusted.
file(GLOB_RECURSE files ${CMAKE_CURRENT_LIST_DIR}/*.c ${CMAKE_CURRENT_LIST_DIR}/*.h ${CMAKE_CURRENT_LIST_DIR}/*.def)
set(hashes "")
foreach(name IN LISTS files)
  file(SHA1 ${name} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash ${hashes})
file(WRITE ${OUTPUT} "#define SOURCE_HASH \"${hash}\"\n")
