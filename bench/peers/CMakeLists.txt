# What scripts/compare runs. Nothing here is built by default, and nothing else depends on it.
add_library(orrery_contest STATIC EXCLUDE_FROM_ALL harness.c)
target_link_libraries(orrery_contest PUBLIC orrery_bench)
orrery_strict(orrery_contest)

add_executable(orrery_referee EXCLUDE_FROM_ALL pipe_harness.c)
target_link_libraries(orrery_referee PRIVATE orrery_contest)
orrery_strict(orrery_referee)

find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_LIBRARY)
    add_executable(orrery_chipmunk EXCLUDE_FROM_ALL chipmunk.c)
    target_link_libraries(orrery_chipmunk PRIVATE orrery_contest ${CHIPMUNK_LIBRARY})
    orrery_strict(orrery_chipmunk)
endif()
