# What `cmake --install` and the Debian package hold.

# The engine as a shared library: the objects of canond_index, of which only the public names show.
add_library(canond_shared SHARED $<TARGET_OBJECTS:canond_index>)
target_link_libraries(canond_shared PRIVATE canond_index)
target_link_options(canond_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(canond_shared PROPERTIES OUTPUT_NAME canond LINKER_LANGUAGE C
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
file(GLOB public_headers CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/index/canond*.h)
# Relative, because the prefix may be chosen after this has run.
file(RELATIVE_PATH pkgconfig_to_headers /${CMAKE_INSTALL_LIBDIR}/pkgconfig /${CMAKE_INSTALL_INCLUDEDIR})
configure_file(canond.pc.in canond.pc @ONLY)

add_executable(write_manual manual.c)
target_link_libraries(write_manual PRIVATE canond_daemon strict)
set_target_properties(write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT canond.1 DEPENDS write_manual canond.1.in
  COMMAND write_manual < ${CMAKE_CURRENT_SOURCE_DIR}/canond.1.in > canond.1)
add_custom_target(manual ALL DEPENDS canond.1)

install(TARGETS canond canond_shared)
install(FILES ${public_headers} TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/canond.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/canond.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME canond)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/systemd/ DESTINATION lib/systemd/system FILES_MATCHING PATTERN *.service)
install(FILES ${CMAKE_SOURCE_DIR}/systemd/canond.sysusers DESTINATION lib/sysusers.d RENAME canond.conf)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/conf/ DESTINATION ${CMAKE_INSTALL_DATADIR}/canond)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/docs/ TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The canond developers")
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "canond reads addresses, names and titles from Kafka or from files, groups
the spellings of each, and gives every string its canonical form.
The package also holds the engine as a C library.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "systemd | systemd-sysusers")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA CONFIGURE_DEPENDS debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
