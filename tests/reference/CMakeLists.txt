orrery_node_tests(reference SUITES generated ENVIRONMENT ORRERY_TABLE=$<TARGET_FILE:orrery_command_table>)
