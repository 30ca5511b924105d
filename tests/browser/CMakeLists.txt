# These test pages, and the other suites put the server under the sanitizers.
if(NOT ORRERY_SANITIZE)
    set(suites compounds controls frames hockey playground shapes stage time tools undo)
    orrery_node_tests(browser SUITES ${suites})
    list(TRANSFORM suites PREPEND browser_)
    set_tests_properties(${suites} PROPERTIES RESOURCE_LOCK chromium)
endif()
