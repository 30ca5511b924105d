# This reads the object files, and runs none of their code.
if(NOT ORRERY_SANITIZE)
    orrery_node_tests(source SUITES layers)
endif()
