# A library built with a sanitizer cannot be linked into a plain program.
if(NOT ORRERY_SANITIZE)
    orrery_node_tests(packaging SUITES install fetch_content ENVIRONMENT ORRERY_BUILD=${PROJECT_BINARY_DIR})
endif()
