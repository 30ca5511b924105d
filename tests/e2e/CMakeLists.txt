add_test(NAME e2e_setup COMMAND bash -c "source scripts/needs.sh && need_test_clients" e2e_setup
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(e2e_setup PROPERTIES FIXTURES_SETUP e2e)

add_executable(orrery_failing support/failing.c)
set_target_properties(orrery_failing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(orrery_failing PRIVATE orrery_server)
target_link_options(orrery_failing PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=uv_write
    LINKER:--wrap=wslay_event_context_server_init,--wrap=wslay_frame_context_init)

file(GLOB suites CONFIGURE_DEPENDS *.test.js)
list(TRANSFORM suites REPLACE ".*/(.*)\\.test\\.js" "\\1")
orrery_node_tests(e2e SUITES ${suites})
