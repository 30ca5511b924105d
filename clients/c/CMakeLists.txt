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

# Prediction brings the simulation and Lua with it. They are linked into one object in which only the functions of
# <orrery/prediction.h> stay global, so that none can clash with a program's own, such as those of another Lua.
add_library(orrery_prediction_objects OBJECT prediction/filter.c prediction/poses.c)
target_include_directories(orrery_prediction_objects PRIVATE src)
target_compile_definitions(orrery_prediction_objects PRIVATE _DEFAULT_SOURCE)
target_link_libraries(orrery_prediction_objects PRIVATE orrery_client orrery_protocol)
orrery_strict(orrery_prediction_objects)

set(archives orrery_protocol orrery_simulation orrery_sandbox orrery_rules_value orrery_scenes)
foreach(target IN LISTS archives ITEMS orrery_lua orrery_prediction_objects)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endforeach()
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archive_files)
add_custom_command(OUTPUT prediction.o
    COMMAND ${CMAKE_LINKER} -r -o prediction.o $<TARGET_OBJECTS:orrery_prediction_objects> ${archive_files}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=orr_client_* prediction.o
    DEPENDS orrery_prediction_objects $<TARGET_OBJECTS:orrery_prediction_objects> ${archives}
    COMMAND_EXPAND_LISTS VERBATIM)

add_library(orrery_prediction STATIC ${CMAKE_CURRENT_BINARY_DIR}/prediction.o)
add_library(orrery::prediction ALIAS orrery_prediction)
target_link_libraries(orrery_prediction PUBLIC orrery_client PRIVATE orrery)
foreach(library cjson nettle zlib)
    target_link_libraries(orrery_prediction PRIVATE ${${library}_LDFLAGS})
endforeach()
set_target_properties(orrery_prediction PROPERTIES EXPORT_NAME prediction LINKER_LANGUAGE C)
