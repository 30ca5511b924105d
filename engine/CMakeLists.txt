# The physics library. It needs only libc and libm, and this directory builds by itself.
cmake_minimum_required(VERSION 3.21)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(orrery_engine LANGUAGES C)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release)
    endif()
endif()

function(orrery_engine_settings target)
    # Were this PUBLIC, a project with only C++ enabled could not link the engine.
    target_compile_features(${target} PRIVATE c_std_11)
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
    target_include_directories(${target} PRIVATE src)
    # Every operation must round as written. With no errno, a square root is one instruction.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
    # GCC 12 can drop the rounding when it pairs up two conversions from double to float and back.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(COMMAND orrery_strict)
        orrery_strict(${target})
        # Masks are combined with & and |, even where they have only one lane.
        target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
    endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
list(FILTER sources EXCLUDE REGEX "/kernel/(joint_)?kernel\\.c$")
add_library(orrery STATIC ${sources})
add_library(orrery::orrery ALIAS orrery)
orrery_engine_settings(orrery)
target_link_libraries(orrery PUBLIC m)

# The kernel's sources, once for each instruction set.
function(orrery_kernel name)
    add_library(orrery_kernel_${name} OBJECT src/kernel/kernel.c src/kernel/joint_kernel.c)
    orrery_engine_settings(orrery_kernel_${name})
    target_compile_definitions(orrery_kernel_${name} PRIVATE
        ORR_KERNEL=orr_kernel_${name} ORR_JOINT_KERNEL=orr_joint_kernel_${name})
    target_compile_options(orrery_kernel_${name} PRIVATE ${ARGN})
    target_sources(orrery PRIVATE $<TARGET_OBJECTS:orrery_kernel_${name}>)
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32) # A page would have to fetch it.
    orrery_kernel(scalar -DORR_WIDE_SCALAR)
endif()
orrery_kernel(baseline)
set(ORRERY_X86_KERNELS avx2 avx512 CACHE STRING "The kernels to build on x86-64, besides the scalar and the SSE2 one")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND avx2 IN_LIST ORRERY_X86_KERNELS)
    orrery_kernel(avx2 -mavx2)
    target_compile_definitions(orrery PRIVATE ORR_HAS_AVX2)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND avx512 IN_LIST ORRERY_X86_KERNELS)
    orrery_kernel(avx512 -mavx512vl -mavx512dq -mprefer-vector-width=256) # Eight lanes too, in twice the registers.
    target_compile_definitions(orrery PRIVATE ORR_HAS_AVX512)
endif()
