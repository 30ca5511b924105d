cmake_minimum_required(VERSION 3.21)
project(orrery VERSION 0.1.0 DESCRIPTION "A 2D physics server" LANGUAGES C)

include(cmake/Compiler.cmake)
if(EXISTS ${PROJECT_SOURCE_DIR}/engine/CMakeLists.txt)
    add_subdirectory(engine)
endif()

# A project that takes Orrery in with FetchContent or add_subdirectory gets the engine alone, which needs no packages.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

include(cmake/Embed.cmake)
foreach(part scenes protocol bench server)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    include(cmake/Cmocka.cmake)
    add_subdirectory(tests)
endif()
