add_library(engine_test_support STATIC ../support/worlds.c ../support/random_world.c
    ../support/sweep.c ../support/figures.c ../support/floors.c ../support/rigs.c ../support/courses.c)
target_link_libraries(engine_test_support PUBLIC orrery orrery_scenes PRIVATE PkgConfig::cmocka)

file(GLOB suites CONFIGURE_DEPENDS test_*.c)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    string(REPLACE test_ engine_ name ${name})
    orrery_cmocka_test(${name} SOURCES ${suite} LIBRARIES engine_test_support)
endforeach()

# This suite corrupts a world, so it needs the private headers.
target_include_directories(engine_validate PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
# This one looks at the pieces that a polygon is cut into.
target_include_directories(engine_outlines PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
# This one counts the work of a tick.
target_include_directories(engine_tangles PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)

orrery_cmocka_test(engine_fingerprint SOURCES fingerprint.c LIBRARIES engine_test_support)

# The same hash must come from other compilers and levels of optimisation, with the engine built by itself.
if(NOT ORRERY_SANITIZE)
    foreach(build clang:Release clang:Debug gcc:Debug)
        string(REPLACE ":" ";" parts ${build})
        list(GET parts 0 compiler)
        list(GET parts 1 type)
        find_program(${compiler}_PROGRAM ${compiler})
        if(${compiler}_PROGRAM)
            add_test(NAME engine_fingerprint_${compiler}_${type} COMMAND ${CMAKE_COMMAND}
                -DCOMPILER=${${compiler}_PROGRAM} -DTYPE=${type} -DSOURCE=${PROJECT_SOURCE_DIR}
                -DBUILD=${CMAKE_CURRENT_BINARY_DIR}/${compiler}-${type} -P ${CMAKE_CURRENT_SOURCE_DIR}/OtherCompiler.cmake)
        endif()
    endforeach()
endif()
