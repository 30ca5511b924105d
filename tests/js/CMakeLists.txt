orrery_node_tests(js SUITES package playback shapes world)
