# It links to the simulation alone, which shows that the library needs no hub and no JSON.
orrery_cmocka_test(simulation SOURCES test_simulation.c LIBRARIES orrery_simulation)
