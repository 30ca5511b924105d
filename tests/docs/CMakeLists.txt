if(TARGET orrery_viewer)
    set(viewer ORRERY_VIEWER=$<TARGET_FILE:orrery_viewer>)
endif()
orrery_node_tests(docs SUITES examples deploy ENVIRONMENT ${viewer})

# A library built with a sanitizer cannot be linked into a plain program.
if(NOT ORRERY_SANITIZE)
    orrery_node_tests(docs SUITES programs ENVIRONMENT ORRERY_BUILD=${PROJECT_BINARY_DIR})
    set_tests_properties(docs_programs PROPERTIES RESOURCE_LOCK chromium)
endif()
