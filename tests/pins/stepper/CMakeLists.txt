# This directory also builds by itself, with only the engine and the generated scenes, for another processor.
cmake_minimum_required(VERSION 3.21)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(orrery_stepper LANGUAGES C)
    include(${root}/cmake/Compiler.cmake)
    add_subdirectory(${root}/engine engine)
endif()

add_executable(orrery_stepper stepper.c ${root}/bench/scenarios.c ${root}/bench/cart_pole.c ${root}/scenes/generated.c)
target_include_directories(orrery_stepper PRIVATE ${root}/bench ${root}/scenes)
target_link_libraries(orrery_stepper PRIVATE orrery)
orrery_strict(orrery_stepper)
