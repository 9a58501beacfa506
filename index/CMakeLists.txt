pkg_check_modules(INDEX_LIBS REQUIRED IMPORTED_TARGET libutf8proc libxxhash yaml-0.1)

file(GLOB profiles CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/conf/profiles/*.yaml)
include(base/embed.cmake)
embed_files(builtin_profiles ${profiles})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(canond_index STATIC ${sources} builtin_profiles.c)
target_link_libraries(canond_index PUBLIC PkgConfig::INDEX_LIBS Threads::Threads m PRIVATE strict)

# Entry points use setjmp for running out of memory, and read nothing but the handle afterwards.
target_compile_options(canond_index PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-clobbered>)

file(GLOB_RECURSE hashed CONFIGURE_DEPENDS *.c *.h *.def)
add_custom_command(OUTPUT source_hash.h DEPENDS ${hashed} source_hash.cmake
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/source_hash.h
          -P ${CMAKE_CURRENT_SOURCE_DIR}/source_hash.cmake)
target_sources(canond_index PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/source_hash.h)
target_include_directories(canond_index PRIVATE ${CMAKE_BINARY_DIR})
# The same objects make the shared library.
set_target_properties(canond_index PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(canond_index PRIVATE -fno-semantic-interposition)
