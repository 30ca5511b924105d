file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(orrery_protocol STATIC ${sources})
target_include_directories(orrery_protocol PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(orrery_protocol
    PUBLIC orrery PkgConfig::cjson PRIVATE orrery_scenes PkgConfig::nettle PkgConfig::zlib m)
orrery_strict(orrery_protocol)

# A script is embedded under its scene's name, which is the file's without the extension.
set(scenes demo rope cradle galton billiards bridge platformer orrery toybox dominoes ragdoll car jelly)
foreach(scene IN LISTS scenes)
    configure_file(${PROJECT_SOURCE_DIR}/scenes/${scene}.jsonl scenes/${scene} COPYONLY)
endforeach()
orrery_embed(orrery_protocol TABLE scene_scripts BASE ${CMAKE_CURRENT_BINARY_DIR}/scenes FILES ${scenes})

foreach(benchmark commands fork)
    set(program orrery_bench_${benchmark})
    add_executable(${program} ${PROJECT_SOURCE_DIR}/bench/${benchmark}.c ${PROJECT_SOURCE_DIR}/bench/piled_hub.c)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/scenes)
    target_link_libraries(${program} PRIVATE orrery_protocol orrery_scenes)
    orrery_strict(${program})
endforeach()
