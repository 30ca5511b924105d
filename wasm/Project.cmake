# What the project is under toolchain.cmake: the layers that have no I/O, and a host for them.

# The stack comes first, so that an overflow traps where it would otherwise overwrite data. Addresses stay below 2 GiB,
# where JavaScript reads them as positive.
add_link_options(LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147483648)

include(cmake/Embed.cmake)
include(wasm/Libraries.cmake)
add_subdirectory(engine)
add_subdirectory(scenes)
add_subdirectory(protocol)
add_subdirectory(wasm)
add_subdirectory(bench EXCLUDE_FROM_ALL)

foreach(target orrery_scenes orrery_simulation orrery_protocol orrery_module)
    target_compile_options(${target} PRIVATE -Oz)
endforeach()
