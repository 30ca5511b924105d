include_guard()

pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka>=1.1)

# orrery_cmocka_test(<name> SOURCES <file>... [LIBRARIES <library>...])
#
# Builds the cmocka program <name>, with tests/ on its include path, and registers it with CTest.
function(orrery_cmocka_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} PkgConfig::cmocka m)
    # cmocka hands every test a `state`, whether it has a use for one or not.
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wno-unused-parameter $<$<BOOL:${ORRERY_WERROR}>:-Werror>)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800)
endfunction()
