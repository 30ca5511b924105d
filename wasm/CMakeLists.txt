# The WebAssembly module. This directory is part of the build only under toolchain.cmake.
add_executable(orrery_module local_host.c)
target_compile_definitions(orrery_module PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_module PRIVATE orrery_protocol)
target_link_options(orrery_module PRIVATE -mexec-model=reactor LINKER:--strip-debug,--Map=orrery.map)
set_target_properties(orrery_module PROPERTIES
    OUTPUT_NAME orrery SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/orrery)
orrery_strict(orrery_module)
target_compile_options(orrery_module PRIVATE -Wno-missing-prototypes) # JavaScript calls its functions.
