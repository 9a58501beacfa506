# embed_files(TABLE FILE...) makes TABLE.c, which holds the files as an array for embedded.h.
function(embed_files table)
  add_custom_command(OUTPUT ${table}.c DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DTABLE=${table} "-DFILES=${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(source "#include \"index/base/embedded.h\"\n\n")
  foreach(file IN LISTS FILES)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} array)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND source "static const unsigned char ${array}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${name}\", ${array}, sizeof ${array}},\n")
  endforeach()
  file(WRITE ${TABLE}.c "${source}\nconst struct embedded_file ${TABLE}[] = {\n${rows}    {0},\n};\n")
endif()
