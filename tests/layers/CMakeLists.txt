orrery_node_tests(source SUITES layers)
