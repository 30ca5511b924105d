orrery_cmocka_test(clients_c SOURCES test_client.c LIBRARIES orrery_client)
target_compile_definitions(clients_c PRIVATE _DEFAULT_SOURCE)

orrery_cmocka_test(clients_c_prediction SOURCES test_prediction.c LIBRARIES orrery_prediction)
target_compile_definitions(clients_c_prediction PRIVATE _DEFAULT_SOURCE ORRERY="$<TARGET_FILE:orrery_program>")
target_link_options(clients_c_prediction PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
add_dependencies(clients_c_prediction orrery_program)

# Built here as well as from an installation, to have the project's warnings and sanitizers.
foreach(example drop game_loop predicted)
    add_executable(example_${example} ${PROJECT_SOURCE_DIR}/examples/native/${example}.c)
    target_link_libraries(example_${example} PRIVATE orrery orrery_client orrery_prediction)
    orrery_strict(example_${example})
endforeach()

orrery_node_tests(clients SUITES send examples ENVIRONMENT ORRERY_EXAMPLES=${CMAKE_CURRENT_BINARY_DIR})
if(TARGET orrery_viewer)
    # Xlib and fontconfig keep memory to the end.
    orrery_node_tests(clients SUITES viewer ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()
