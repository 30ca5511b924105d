orrery_cmocka_test(server_origin_check SOURCES origin_check_test.c LIBRARIES orrery_wire)
orrery_cmocka_test(server_wire SOURCES wire_test.c LIBRARIES orrery_wire)

set(scheduler_sources net/scheduler.c net/precise_timer.c threads/loop_lock.c threads/parallel_for.c threads/tick_pool.c)
list(TRANSFORM scheduler_sources PREPEND ${PROJECT_SOURCE_DIR}/server/)
orrery_cmocka_test(server_scheduler SOURCES scheduler_test.c ${scheduler_sources} LIBRARIES orrery_wire PkgConfig::uv)
target_link_options(server_scheduler PRIVATE LINKER:--wrap=proto_tick_run)
