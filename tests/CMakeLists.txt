pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_compile_options(unit_tests PRIVATE -Wall -Wextra)
target_compile_definitions(unit_tests PRIVATE CANOND_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE canond_daemon PkgConfig::CRITERION)
add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES TIMEOUT 600)

# bench/NAME.c becomes bench_NAME.
add_custom_target(benchmarks)
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
foreach(source ${bench_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_compile_options(bench_${name} PRIVATE -Wall -Wextra)
  target_link_libraries(bench_${name} PRIVATE canond_daemon)
  add_dependencies(benchmarks bench_${name})
endforeach()

# The daemon with librdkafka's transactions taken out, to show that the fault run notices.
add_executable(canond_without_transactions ${CMAKE_SOURCE_DIR}/daemon/main.c faults/without_transactions.c)
target_link_libraries(canond_without_transactions PRIVATE canond_daemon)
target_link_options(canond_without_transactions PRIVATE LINKER:--wrap=rd_kafka_conf_set)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/CMakeLists.txt)
  add_subdirectory(fuzz)
endif()
