# A project of its own, built against an installed Orrery:
#     cmake -S examples/native -B build-examples && cmake --build build-examples
cmake_minimum_required(VERSION 3.21)
project(orrery_examples LANGUAGES C CXX)

find_package(orrery REQUIRED)

add_executable(drop drop.c)
target_link_libraries(drop PRIVATE orrery::orrery)

add_executable(pendulum pendulum.cpp)
target_compile_features(pendulum PRIVATE cxx_std_20)
target_link_libraries(pendulum PRIVATE orrery::orrery)

add_executable(game_loop game_loop.c)
target_link_libraries(game_loop PRIVATE orrery::client)

add_executable(predicted predicted.c)
target_link_libraries(predicted PRIVATE orrery::prediction)
