# It needs clock_nanosleep, and the rest of the load benchmark needs /proc.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_executable(orrery_bare bare.c)
    target_compile_definitions(orrery_bare PRIVATE _DEFAULT_SOURCE)
    orrery_strict(orrery_bare)
endif()
