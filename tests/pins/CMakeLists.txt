# Results do not depend on a sanitizer, and these scenes are too large for one.
if(ORRERY_SANITIZE)
    return()
endif()

add_subdirectory(stepper)
orrery_node_tests(pins SUITES native ENVIRONMENT ORRERY_STEPPER=$<TARGET_FILE:orrery_stepper>)

if(ORRERY_MODULE)
    add_dependencies(orrery_stepper orrery_wasm_bench)
endif()
orrery_node_tests(pins SUITES wasm ENVIRONMENT ORRERY_WASM_BENCH=${PROJECT_BINARY_DIR}/orrery_bench_engine.wasm)

# On arm64 itself, the native test has run the NEON kernel.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    orrery_node_tests(pins SUITES arm64 ENVIRONMENT ORRERY_ARM64_BUILD=${CMAKE_CURRENT_BINARY_DIR}/arm64)
    set_tests_properties(pins_arm64 PROPERTIES COST 100 TIMEOUT 3600) # The longest test starts first.
endif()
