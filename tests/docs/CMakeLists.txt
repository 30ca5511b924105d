orrery_node_tests(docs SUITES examples)
