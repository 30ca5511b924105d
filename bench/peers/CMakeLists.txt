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
