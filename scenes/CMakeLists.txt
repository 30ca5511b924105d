add_library(orrery_scenes STATIC generated.c)
target_include_directories(orrery_scenes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(orrery_scenes PUBLIC orrery)
orrery_strict(orrery_scenes)
