# What scripts/compare runs. Nothing here is built by default, and nothing else depends on it.
add_library(orrery_harness STATIC EXCLUDE_FROM_ALL harness.c)
target_link_libraries(orrery_harness PUBLIC orrery_bench)
orrery_strict(orrery_harness)

add_executable(orrery_pipe_harness EXCLUDE_FROM_ALL pipe_harness.c)
target_link_libraries(orrery_pipe_harness PRIVATE orrery_harness)
orrery_strict(orrery_pipe_harness)

find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_LIBRARY)
    add_executable(orrery_chipmunk EXCLUDE_FROM_ALL chipmunk.c)
    target_link_libraries(orrery_chipmunk PRIVATE orrery_harness ${CHIPMUNK_LIBRARY})
    orrery_strict(orrery_chipmunk)
endif()

set(ORRERY_BOX2D "" CACHE PATH "The prefix under which a native Box2D 3.2 is installed, to measure beside")
if(DEFINED ENV{ORRERY_BOX2D})
    set(ORRERY_BOX2D $ENV{ORRERY_BOX2D})
endif()
if(ORRERY_BOX2D)
    unset(box2d_DIR CACHE) # It would outlast a change of the prefix.
    find_package(box2d 3.2 CONFIG REQUIRED PATHS ${ORRERY_BOX2D} NO_DEFAULT_PATH)
    add_executable(orrery_box2d EXCLUDE_FROM_ALL box2d.c)
    target_include_directories(orrery_box2d SYSTEM PRIVATE ${ORRERY_BOX2D}/include)
    target_link_libraries(orrery_box2d PRIVATE orrery_harness box2d::box2d)
    orrery_strict(orrery_box2d)
endif()
