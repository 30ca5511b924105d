# The simulation links to the engine and libm alone, so that it can be built into any host.
file(GLOB_RECURSE simulation_sources CONFIGURE_DEPENDS simulation/*.c)
add_library(orrery_simulation STATIC ${simulation_sources})
target_include_directories(orrery_simulation PUBLIC .)
target_link_libraries(orrery_simulation PUBLIC orrery PRIVATE m)
orrery_strict(orrery_simulation)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(orrery_protocol STATIC ${sources})
target_include_directories(orrery_protocol PUBLIC include PRIVATE src ${PROJECT_SOURCE_DIR}/scenes)
target_link_libraries(orrery_protocol
    PUBLIC orrery PkgConfig::cjson PRIVATE orrery_simulation orrery_rules orrery_scenes PkgConfig::nettle PkgConfig::zlib m)
orrery_strict(orrery_protocol)

# A script is embedded under its scene's name, which is the file's without the extension. If a Lua file
# has that name too, a last command gives it to the world as its rules.
set(scenes demo rope cradle galton billiards bridge platformer orrery toybox dominoes ragdoll car jelly
    lander demolition crane gears walker tracks)
foreach(scene IN LISTS scenes)
    set(stem ${PROJECT_SOURCE_DIR}/scenes/${scene})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stem}.jsonl)
    file(READ ${stem}.jsonl script)
    if(EXISTS ${stem}.lua)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stem}.lua)
        file(READ ${stem}.lua source)
        string(REGEX REPLACE "([\"\\])" "\\\\\\1" source "${source}")
        string(REPLACE "\n" "\\n" source "${source}")
        string(APPEND script "{\"cmd\":\"rules\",\"file\":\"${scene}.lua\",\"source\":\"${source}\"}\n")
    endif()
    file(CONFIGURE OUTPUT scenes/${scene} CONTENT "@script@" @ONLY)
endforeach()
orrery_embed(orrery_protocol TABLE proto_scene_scripts BASE ${CMAKE_CURRENT_BINARY_DIR}/scenes FILES ${scenes})

# The tools and tests that read the command table use the library's own headers, and so does Python's host.
add_library(orrery_protocol_internals INTERFACE)
target_include_directories(orrery_protocol_internals INTERFACE src)
target_link_libraries(orrery_protocol_internals INTERFACE orrery_protocol orrery_simulation orrery_rules)
