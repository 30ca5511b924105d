# The language, optimisation, sanitizer and warning settings that every target shares.
include_guard()

option(ORRERY_WERROR "Treat warnings as errors" OFF)
set(ORRERY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
    endif()
    string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# A fused multiply-add rounds once instead of twice, so results would differ from one machine to the next.
add_compile_options(-ffp-contract=off)
# GCC 12 can drop the rounding when it pairs up two conversions from double to float and back.
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

if(ORRERY_SANITIZE)
    add_compile_options(-fsanitize=${ORRERY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${ORRERY_SANITIZE})
endif()
if(ORRERY_SANITIZE MATCHES address)
    add_compile_definitions(ORR_UNDER_ASAN)
endif()

# orrery_strict(<target>) turns on the project's warnings, as errors under ORRERY_WERROR.
function(orrery_strict target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes
        -Wformat=2 -Wundef -Wvla -Wwrite-strings
        $<$<BOOL:${ORRERY_WERROR}>:-Werror>)
endfunction()
