# The encoder of binary snapshots shares this header with the client's decoder.
set(protocol ${PROJECT_SOURCE_DIR}/protocol)
configure_file(${protocol}/include/protocol/binary.h include/orrery/binary.h COPYONLY)

add_library(orrery_client STATIC src/binary_decode.c src/client.c src/inbox.c src/queue.c src/views.c)
add_library(orrery::client ALIAS orrery_client)
target_include_directories(orrery_client
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${CMAKE_CURRENT_BINARY_DIR}/include>"
        $<INSTALL_INTERFACE:include>
    PRIVATE ${protocol}/include)
target_compile_definitions(orrery_client PRIVATE _DEFAULT_SOURCE)
set_target_properties(orrery_client PROPERTIES EXPORT_NAME client POSITION_INDEPENDENT_CODE ON)
orrery_strict(orrery_client)
