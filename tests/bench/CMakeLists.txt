orrery_cmocka_test(bench_quality SOURCES test_quality.c LIBRARIES engine_test_support orrery_bench)

# These show only that each benchmark still runs.
add_test(NAME bench_box2d_scenes COMMAND orrery_bench_engine box2d --ticks 2 --runs 1)
add_test(NAME bench_bullets COMMAND orrery_bench_bullets 50)

orrery_node_tests(bench SUITES report)
