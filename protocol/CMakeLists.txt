find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(orrery_protocol STATIC ${sources})
target_include_directories(orrery_protocol PUBLIC include PRIVATE ${CJSON_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(orrery_protocol PUBLIC orrery PRIVATE orrery_scenes ${CJSON_LIBRARY} ${NETTLE_LIBRARY} ZLIB::ZLIB m)
orrery_strict(orrery_protocol)

# A script is embedded under its scene's name, which is the file's without the extension.
set(scenes demo rope cradle galton billiards bridge platformer orrery toybox)
foreach(scene IN LISTS scenes)
    configure_file(${PROJECT_SOURCE_DIR}/scenes/${scene}.jsonl scenes/${scene} COPYONLY)
endforeach()
orrery_embed(orrery_protocol TABLE scene_scripts BASE ${CMAKE_CURRENT_BINARY_DIR}/scenes FILES ${scenes})

add_executable(orrery_bench_commands ${PROJECT_SOURCE_DIR}/bench/commands.c)
target_include_directories(orrery_bench_commands PRIVATE ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(orrery_bench_commands PRIVATE orrery_protocol orrery_scenes)
orrery_strict(orrery_bench_commands)
