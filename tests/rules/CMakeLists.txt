# These link to the sandbox alone, under a host that has no world.
add_library(rules_mock_host OBJECT mock_host.c)
target_link_libraries(rules_mock_host PUBLIC orrery_rules PkgConfig::cmocka)
orrery_strict(rules_mock_host)

foreach(suite library limits math sealing state warm_and_cold)
    orrery_cmocka_test(rules_${suite} SOURCES test_${suite}.c LIBRARIES rules_mock_host)
endforeach()
target_compile_definitions(rules_library PRIVATE SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts")
target_include_directories(rules_math PRIVATE ${PROJECT_SOURCE_DIR}/rules/src)
target_compile_definitions(rules_warm_and_cold PRIVATE CHURN="${CMAKE_CURRENT_SOURCE_DIR}/churn.lua")
