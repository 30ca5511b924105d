file(GLOB suites CONFIGURE_DEPENDS *.test.js)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_test(NAME js_${name} COMMAND node ${suite})
    set_tests_properties(js_${name} PROPERTIES
        FIXTURES_REQUIRED e2e ENVIRONMENT ORRERY=$<TARGET_FILE:orrery_program> TIMEOUT 900)
endforeach()
