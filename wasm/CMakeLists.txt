# The WebAssembly modules. This directory is part of the build only under toolchain.cmake.
add_executable(orrery_module local_host.c predictor_host.c rules_imports.c help_texts.c)
target_compile_definitions(orrery_module PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_module PRIVATE orrery_protocol_internals)
orrery_strict(orrery_module)
target_compile_options(orrery_module PRIVATE -Wno-missing-prototypes) # JavaScript calls its functions.

set(map ${CMAKE_CURRENT_BINARY_DIR}/orrery_module.map)
target_link_options(orrery_module PRIVATE -mexec-model=reactor LINKER:--export-table,--Map=${map})

add_executable(orrery_rules_module rules_module.c)
target_link_libraries(orrery_rules_module PRIVATE orrery_sandbox)
orrery_strict(orrery_rules_module)
target_compile_options(orrery_rules_module PRIVATE -Wno-missing-prototypes)
target_link_options(orrery_rules_module PRIVATE -mexec-model=reactor)

set(parts orrery.wasm orrery-rest.wasm orrery-rules.wasm)
list(TRANSFORM parts PREPEND ${PROJECT_BINARY_DIR}/orrery/)
add_custom_command(OUTPUT ${parts}
    COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/split.js $<TARGET_FILE:orrery_module> ${map}
        $<TARGET_FILE:orrery_rules_module> ${PROJECT_BINARY_DIR}/orrery ${WASM_OPT_FLAGS}
    DEPENDS orrery_module orrery_rules_module split.js stage_session.js
        ${PROJECT_SOURCE_DIR}/clients/js/src/orrery/words.js)
add_custom_target(orrery_module_parts ALL DEPENDS ${parts})
