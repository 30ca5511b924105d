# Only the native programs link this, so no other build needs its libraries.
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat>=2.2)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd>=1.3)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(orrery_levels STATIC ${sources})
target_include_directories(orrery_levels PUBLIC include PRIVATE src)
target_link_libraries(orrery_levels
    PRIVATE orrery_protocol_internals PkgConfig::expat PkgConfig::zlib PkgConfig::zstd m)
orrery_strict(orrery_levels)
