orrery_cmocka_test(server_guard SOURCES guard_test.c LIBRARIES orrery_wire)
orrery_cmocka_test(server_wire SOURCES wire_test.c LIBRARIES orrery_wire)
