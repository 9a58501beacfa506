pkg_check_modules(CONNECTOR_LIBS REQUIRED IMPORTED_TARGET lmdb liblz4 rdkafka hiredis yajl libcurl avro-c)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(canond_connectors STATIC ${sources})
target_link_libraries(canond_connectors PUBLIC canond_index PkgConfig::CONNECTOR_LIBS PRIVATE strict)
