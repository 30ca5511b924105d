orrery_node_tests(deploy SUITES haproxy systemd)

add_test(NAME deploy_setup WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND bash -c
    "source scripts/needs.sh && PATH+=:/usr/sbin need haproxy:haproxy openssl:openssl systemd-analyze:systemd"
    deploy_setup)
# Two runs of the package manager must not overlap. It runs first, when no other test has to end for it.
set_tests_properties(deploy_setup PROPERTIES FIXTURES_SETUP deploy RUN_SERIAL ON COST 1000)
set_property(TEST deploy_haproxy deploy_systemd APPEND PROPERTY FIXTURES_REQUIRED deploy)
