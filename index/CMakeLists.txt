pkg_check_modules(INDEX_LIBS REQUIRED IMPORTED_TARGET libutf8proc libxxhash yaml-0.1)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(canond_index STATIC ${sources})
target_link_libraries(canond_index PUBLIC PkgConfig::INDEX_LIBS Threads::Threads m PRIVATE strict)
