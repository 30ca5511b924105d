add_test(NAME e2e_setup COMMAND bash -c "source scripts/needs.sh && need_test_clients" e2e_setup
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(e2e_setup PROPERTIES FIXTURES_SETUP e2e)

file(GLOB suites CONFIGURE_DEPENDS *.test.js)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_test(NAME e2e_${name} COMMAND node ${suite})
    set_tests_properties(e2e_${name} PROPERTIES
        FIXTURES_REQUIRED e2e ENVIRONMENT ORRERY=$<TARGET_FILE:orrery_program> TIMEOUT 900)
endforeach()
