include_guard()

# orrery_node_tests(<prefix> SUITES <name>... [ENVIRONMENT <variable>=<value>...])
#
# Registers each <name>.test.js in this directory as the test <prefix>_<name>, with $ORRERY naming the program and
# $ORRERY_SANITIZE its sanitizers.
function(orrery_node_tests prefix)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SUITES;ENVIRONMENT")
    foreach(suite IN LISTS arg_SUITES)
        add_test(NAME ${prefix}_${suite} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.js)
        set_tests_properties(${prefix}_${suite} PROPERTIES FIXTURES_REQUIRED e2e TIMEOUT 1800
            ENVIRONMENT "ORRERY=$<TARGET_FILE:orrery_program>;ORRERY_SANITIZE=${ORRERY_SANITIZE};${arg_ENVIRONMENT}")
    endforeach()
endfunction()
