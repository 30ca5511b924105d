# The system's libraries, each with the oldest version that the code is written for.
include_guard()

include(${CMAKE_CURRENT_LIST_DIR}/ProtocolLibraries.cmake)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv>=1.44) # For uv_available_parallelism.

# orrery_system_library(<name> <header>) makes the target system::<name>, for a library that has no pkg-config file.
function(orrery_system_library name header)
    find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${name}_LIBRARY ${name} REQUIRED)
    add_library(system::${name} UNKNOWN IMPORTED)
    set_target_properties(system::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

orrery_system_library(http_parser http_parser.h)
orrery_system_library(wslay wslay/wslay.h)
