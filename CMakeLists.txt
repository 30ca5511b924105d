cmake_minimum_required(VERSION 3.21)
project(orrery VERSION 0.1.0 DESCRIPTION "A 2D physics server" LANGUAGES C)

include(cmake/Compiler.cmake)
add_subdirectory(engine)

# A project that takes Orrery in with FetchContent or add_subdirectory gets the engine alone, which needs no packages.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

include(cmake/Embed.cmake)
include(cmake/SystemLibrary.cmake)
add_subdirectory(scenes)
add_subdirectory(protocol)
add_subdirectory(bench)
add_subdirectory(bench/peers)
file(GLOB web CONFIGURE_DEPENDS clients/web/CMakeLists.txt)
if(web)
    add_subdirectory(clients/web)
endif()
add_subdirectory(server)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    include(cmake/Cmocka.cmake)
    add_subdirectory(tests)
endif()
