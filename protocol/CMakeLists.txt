find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)

add_library(orrery_protocol STATIC
    # From bytes to commands, and from values to bytes.
    src/splitter.c src/scan.c src/request.c src/json.c src/number.c src/message.c src/fault.c
    # The tables.
    src/fields.c src/field_values.c src/fields_write.c
    src/things.c src/body_fields.c src/link_fields.c src/settings_fields.c
    src/command.c src/handlers.c src/commands_bodies.c src/commands_links.c src/commands_queries.c
    src/commands_worlds.c src/commands_time.c src/commands_watch.c src/commands_server.c
    # Connections.
    src/hub.c src/session.c src/dispatch.c src/outbox.c src/waiting.c
    # Worlds.
    src/world.c src/labels.c src/edit.c src/orphans.c src/scenes.c src/step.c src/pace.c src/agenda.c
    # Subscribers.
    src/watch.c src/events.c src/happenings.c src/snapshots.c
    # Containers and text.
    src/budget.c src/list.c src/table.c src/text.c)
target_include_directories(orrery_protocol PUBLIC include PRIVATE ${CJSON_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(orrery_protocol PUBLIC orrery PRIVATE orrery_scenes ${CJSON_LIBRARY} m)
orrery_strict(orrery_protocol)

# A script is embedded under its scene's name, which is the file's without the extension.
set(scenes demo rope cradle galton billiards bridge platformer orrery)
foreach(scene IN LISTS scenes)
    configure_file(${PROJECT_SOURCE_DIR}/scenes/${scene}.jsonl scenes/${scene} COPYONLY)
endforeach()
orrery_embed(orrery_protocol TABLE scene_scripts BASE ${CMAKE_CURRENT_BINARY_DIR}/scenes FILES ${scenes})

add_executable(orrery_bench_commands ${PROJECT_SOURCE_DIR}/bench/commands.c)
target_include_directories(orrery_bench_commands PRIVATE ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(orrery_bench_commands PRIVATE orrery_protocol orrery_scenes)
orrery_strict(orrery_bench_commands)
