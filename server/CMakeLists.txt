# orrery_system_library(<name> <header> <library>) makes the target system::<name>. Debian's wslay and http-parser
# have no pkg-config file, so all are found the same plain way.
function(orrery_system_library name header library)
    find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${name}_LIBRARY ${library} REQUIRED)
    add_library(system::${name} UNKNOWN IMPORTED)
    set_target_properties(system::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

orrery_system_library(http_parser http_parser.h http_parser)
orrery_system_library(nettle nettle/sha1.h nettle)
orrery_system_library(uv uv.h uv)
orrery_system_library(wslay wslay/wslay.h wslay)

# The transports, as bytes in and bytes out. They use no socket and no clock, so a test or a fuzzer can link them alone.
add_library(orrery_wire STATIC
    util/buffer.c
    wire/accept_key.c
    wire/exchange.c
    wire/guard.c
    wire/http.c
    wire/output.c
    wire/routes.c
    wire/sniff.c
    wire/websocket.c
    wire/wire.c)
target_include_directories(orrery_wire PUBLIC .)
target_compile_definitions(orrery_wire PUBLIC _DEFAULT_SOURCE)
target_link_libraries(orrery_wire PUBLIC orrery_protocol PRIVATE system::http_parser system::nettle system::wslay)
orrery_strict(orrery_wire)

add_executable(orrery_program
    cli/flags.c
    cli/main.c
    cli/progress.c
    cli/run.c
    cli/serve.c
    cli/table.c
    cli/worlds.c
    net/address.c
    net/connection.c
    net/scheduler.c
    net/server.c
    net/stream.c
    util/log.c)
set_target_properties(orrery_program PROPERTIES OUTPUT_NAME orrery RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(orrery_program PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_program PRIVATE orrery_wire orrery_bench system::uv)
orrery_strict(orrery_program)
