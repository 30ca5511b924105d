orrery_node_tests(js SUITES games lean playback players prediction shapes world)

# These have little or no native code under test.
if(NOT ORRERY_SANITIZE)
    orrery_node_tests(js SUITES local package parts served)
    set_tests_properties(js_package PROPERTIES RESOURCE_LOCK chromium)
endif()
