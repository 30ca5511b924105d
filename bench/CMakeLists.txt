add_library(orrery_bench STATIC bench.c scenarios.c)
target_include_directories(orrery_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(orrery_bench PUBLIC orrery_scenes)
orrery_strict(orrery_bench)

add_executable(orrery_bench_scaling scaling.c)
target_link_libraries(orrery_bench_scaling PRIVATE orrery_bench)
orrery_strict(orrery_bench_scaling)

foreach(benchmark commands fork)
    add_executable(orrery_bench_${benchmark} ${benchmark}.c piled_hub.c)
    target_link_libraries(orrery_bench_${benchmark} PRIVATE orrery_protocol orrery_scenes)
    orrery_strict(orrery_bench_${benchmark})
endforeach()
