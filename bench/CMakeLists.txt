add_library(orrery_bench STATIC bench.c cart_pole.c scenarios.c box2d_scenarios.c box2d_scenes.c overlap.c ragdoll.c)
target_include_directories(orrery_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(orrery_bench PUBLIC orrery_scenes)
orrery_strict(orrery_bench)

# Under wasm/toolchain.cmake there is only the engine's benchmark, which bench/wasi.js runs.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    target_compile_definitions(orrery_bench PRIVATE _WASI_EMULATED_PROCESS_CLOCKS)
    target_compile_options(orrery_bench PRIVATE -O2)
    add_executable(orrery_bench_engine engine.c)
    target_link_libraries(orrery_bench_engine PRIVATE orrery_bench wasi-emulated-process-clocks)
    set_target_properties(orrery_bench_engine PROPERTIES SUFFIX .wasm)
    add_custom_command(TARGET orrery_bench_engine POST_BUILD
        COMMAND wasm-opt ${WASM_OPT_FLAGS} orrery_bench_engine.wasm -o orrery_bench_engine.wasm)
    return()
endif()

if(ORRERY_MODULE)
    add_custom_target(orrery_wasm_bench
        COMMAND ${CMAKE_COMMAND} --build ${ORRERY_WASM_BUILD} --target orrery_bench_engine
        COMMAND ${CMAKE_COMMAND} -E copy ${ORRERY_WASM_BUILD}/bench/orrery_bench_engine.wasm ${PROJECT_BINARY_DIR})
    add_dependencies(orrery_wasm_bench orrery_wasm)
endif()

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
