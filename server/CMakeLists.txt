# The transports, as bytes in and bytes out. They use no socket and no clock, so a test or a fuzzer can link them alone.
file(GLOB wire_sources CONFIGURE_DEPENDS util/*.c wire/*.c)
add_library(orrery_wire STATIC ${wire_sources})
target_include_directories(orrery_wire PUBLIC .)
target_compile_definitions(orrery_wire PUBLIC _DEFAULT_SOURCE)
target_link_libraries(orrery_wire PUBLIC orrery_protocol PRIVATE system::http_parser PkgConfig::nettle system::wslay)
if(TARGET orrery_web)
    target_link_libraries(orrery_wire PRIVATE orrery_web)
endif()
orrery_strict(orrery_wire)

# The rest, with `main`. The tests link it again, over an allocator that fails.
file(GLOB server_sources CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM server_sources ${wire_sources})
add_library(orrery_server OBJECT ${server_sources})
target_compile_definitions(orrery_server PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_server PUBLIC orrery_wire orrery_bench orrery_client orrery_levels orrery_svg PkgConfig::uv)
orrery_strict(orrery_server)

add_executable(orrery_program)
set_target_properties(orrery_program PROPERTIES OUTPUT_NAME orrery RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(orrery_program PRIVATE orrery_server)
