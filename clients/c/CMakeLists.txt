add_library(orrery_client STATIC src/client.c src/inbox.c src/queue.c)
add_library(orrery::client ALIAS orrery_client)
target_include_directories(orrery_client PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_definitions(orrery_client PRIVATE _DEFAULT_SOURCE)
set_target_properties(orrery_client PROPERTIES EXPORT_NAME client POSITION_INDEPENDENT_CODE ON)
orrery_strict(orrery_client)
