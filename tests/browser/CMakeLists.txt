# These test pages, and the other suites put the server under the sanitizers.
if(NOT ORRERY_SANITIZE)
    orrery_node_tests(browser SUITES hockey playground stage)
    set_tests_properties(browser_hockey browser_playground browser_stage PROPERTIES RESOURCE_LOCK chromium)
endif()
