# What the project is under toolchain.cmake: the layers that have no I/O, and a host for them.

# The stack comes first, so that an overflow traps where it would otherwise overwrite data. Addresses stay below 2 GiB,
# where JavaScript reads them as positive. -O0 keeps clang from running wasm-opt with flags of its own choice.
add_link_options(-O0 LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147483648,--strip-debug)
set(WASM_OPT_FLAGS -Oz --low-memory-unused)

# A page has to fetch all this code. So only the kernel is optimised for speed, the rest of a tick for both speed and
# size, and all else for size alone.
add_compile_options(-Oz)

include(cmake/Embed.cmake)
include(wasm/Libraries.cmake)
add_subdirectory(engine)
add_subdirectory(rules)
add_subdirectory(scenes)
add_subdirectory(protocol)
add_subdirectory(wasm)
add_subdirectory(bench EXCLUDE_FROM_ALL)

target_compile_options(orrery_kernel_baseline PRIVATE -O2)
foreach(folder broad_phase bvh ccd characters core geometry islands joints narrow_phase solver)
    file(GLOB sources engine/src/${folder}/*.c)
    set_source_files_properties(${sources} TARGET_DIRECTORY orrery PROPERTIES COMPILE_OPTIONS -Os)
endforeach()
