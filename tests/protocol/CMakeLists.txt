add_library(protocol_test_client STATIC client.c random_script.c)
target_include_directories(protocol_test_client PUBLIC ${CJSON_INCLUDE_DIR} ${CMOCKA_INCLUDE_DIR})
target_link_libraries(protocol_test_client PUBLIC orrery_protocol ${CJSON_LIBRARY} ${CMOCKA_LIBRARY} m)

foreach(suite text refusals memory commands worlds watching properties scenes)
    orrery_cmocka_test(protocol_${suite} SOURCES test_${suite}.c LIBRARIES protocol_test_client)
endforeach()
target_include_directories(protocol_text PRIVATE ${PROJECT_SOURCE_DIR}/protocol/src)
target_link_options(protocol_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
