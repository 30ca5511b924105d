# These test pages, and the other suites put the server under the sanitizers.
if(ORRERY_SANITIZE)
    return()
endif()

file(GLOB suites CONFIGURE_DEPENDS *.test.js)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_test(NAME browser_${name} COMMAND node ${suite})
    set_tests_properties(browser_${name} PROPERTIES
        FIXTURES_REQUIRED e2e RESOURCE_LOCK chromium ENVIRONMENT ORRERY=$<TARGET_FILE:orrery_program> TIMEOUT 900)
endforeach()
