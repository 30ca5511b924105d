file(GLOB suites CONFIGURE_DEPENDS test_*.c)
file(GLOB support CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM support ${suites})

add_library(protocol_test_client STATIC ${support})
target_link_libraries(protocol_test_client PUBLIC orrery_protocol_internals orrery_client PkgConfig::cmocka m)

foreach(source IN LISTS suites)
    string(REGEX REPLACE ".*/test_(.*)\\.c" "protocol_\\1" suite ${source})
    orrery_cmocka_test(${suite} SOURCES ${source} LIBRARIES protocol_test_client)
endforeach()
target_link_options(protocol_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
