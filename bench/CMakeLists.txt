add_library(orrery_bench STATIC bench.c cart_pole.c scenarios.c box2d_scenarios.c box2d_scenes.c overlap.c ragdoll.c)
target_include_directories(orrery_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(orrery_bench PUBLIC orrery_scenes)
orrery_strict(orrery_bench)

# Under wasm/toolchain.cmake there are only two benchmarks, which bench/wasi.js runs.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    target_compile_definitions(orrery_bench PRIVATE _WASI_EMULATED_PROCESS_CLOCKS)
    target_compile_options(orrery_bench PRIVATE -O2)
    add_executable(orrery_bench_engine engine.c)
    target_link_libraries(orrery_bench_engine PRIVATE orrery_bench)
    add_executable(orrery_bench_rollback rollback.c ../wasm/rules_imports.c)
    target_link_libraries(orrery_bench_rollback PRIVATE orrery_protocol_internals)
    target_compile_definitions(orrery_bench_rollback PRIVATE _WASI_EMULATED_PROCESS_CLOCKS)
    # In a command, each call to an export would run the constructors again, and one of those sets the clock to 0.
    target_link_options(orrery_bench_rollback PRIVATE -mexec-model=reactor LINKER:--export=__main_void)
    foreach(program orrery_bench_engine orrery_bench_rollback)
        target_link_libraries(${program} PRIVATE wasi-emulated-process-clocks)
        set_target_properties(${program} PROPERTIES SUFFIX .wasm)
        add_custom_command(TARGET ${program} POST_BUILD
            COMMAND wasm-opt ${WASM_OPT_FLAGS} ${program}.wasm -o ${program}.wasm)
    endforeach()
    return()
endif()

if(ORRERY_MODULE)
    add_custom_target(orrery_wasm_bench
        COMMAND ${CMAKE_COMMAND} --build ${ORRERY_WASM_BUILD} --target orrery_bench_engine
        COMMAND ${CMAKE_COMMAND} -E copy ${ORRERY_WASM_BUILD}/bench/orrery_bench_engine.wasm ${PROJECT_BINARY_DIR})
    add_custom_target(orrery_wasm_rollback
        COMMAND ${CMAKE_COMMAND} --build ${ORRERY_WASM_BUILD} --target orrery_bench_rollback
        COMMAND ${CMAKE_COMMAND} -E copy ${ORRERY_WASM_BUILD}/bench/orrery_bench_rollback.wasm ${PROJECT_BINARY_DIR})
    add_dependencies(orrery_wasm_bench orrery_wasm)
    add_dependencies(orrery_wasm_rollback orrery_sdk)
endif()

add_executable(orrery_bench_rollback rollback.c)
target_link_libraries(orrery_bench_rollback PRIVATE orrery_protocol_internals)
orrery_strict(orrery_bench_rollback)

foreach(benchmark bullets engine scaling)
    add_executable(orrery_bench_${benchmark} ${benchmark}.c)
    target_link_libraries(orrery_bench_${benchmark} PRIVATE orrery_bench)
    orrery_strict(orrery_bench_${benchmark})
endforeach()

foreach(benchmark commands fork)
    add_executable(orrery_bench_${benchmark} ${benchmark}.c piled_hub.c)
    target_link_libraries(orrery_bench_${benchmark} PRIVATE orrery_protocol orrery_scenes)
    orrery_strict(orrery_bench_${benchmark})
endforeach()
