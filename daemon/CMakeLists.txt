pkg_check_modules(DAEMON_LIBS REQUIRED IMPORTED_TARGET libmicrohttpd libsystemd)

file(GLOB assets CONFIGURE_DEPENDS http/page/* http/openapi.yaml)
embed_files(embedded_assets ${assets})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c ${CMAKE_CURRENT_SOURCE_DIR}/package/manual.c)
add_library(canond_daemon STATIC ${sources} embedded_assets.c)
target_compile_definitions(canond_daemon PUBLIC CANOND_VERSION="${PROJECT_VERSION}")
target_link_libraries(canond_daemon PUBLIC canond_connectors PkgConfig::DAEMON_LIBS PRIVATE strict)

add_executable(canond main.c)
target_link_libraries(canond PRIVATE canond_daemon strict)
