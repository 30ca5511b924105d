# Builds the WebAssembly module beside a native build, by configuring the project again under wasm/toolchain.cmake.
# Sets ORRERY_MODULE to the paths of its three files, or says what is missing and leaves it unset.
include_guard()

option(ORRERY_WASM "Build the WebAssembly module, if its tools are there" ON)
set(ORRERY_WASM_BUILD ${PROJECT_BINARY_DIR}/wasm CACHE PATH "Where to build the module. Several builds may share it.")
add_custom_target(orrery_sdk)
if(NOT ORRERY_WASM)
    return()
endif()

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/wasm/missing_tools.sh
    OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB library_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/build-sources/zlib/zlib.h)
set(left_out "The WebAssembly module is left out, so the SDK and the server's pages cannot make local worlds.")
if(missing)
    message(NOTICE "${left_out} It needs the Debian packages: ${missing}")
    return()
elseif(NOT library_sources)
    message(NOTICE "${left_out} It needs the libraries' sources, which cmake/fetch_sources.sh downloads.")
    return()
endif()

include(ExternalProject)
set(ORRERY_MODULE orrery.wasm orrery-rest.wasm orrery-rules.wasm)
list(TRANSFORM ORRERY_MODULE PREPEND ${ORRERY_WASM_BUILD}/orrery/)
ExternalProject_Add(orrery_wasm
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${ORRERY_WASM_BUILD}
    CMAKE_ARGS --toolchain ${PROJECT_SOURCE_DIR}/wasm/toolchain.cmake --log-level=WARNING -DORRERY_WERROR=${ORRERY_WERROR}
    STEP_TARGETS configure
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${ORRERY_MODULE}
    INSTALL_COMMAND "")

# The SDK looks for the module beside its own files. Only this target and the tests write there.
set(ORRERY_SDK_FOLDER ${PROJECT_SOURCE_DIR}/clients/js/src/orrery)
add_custom_command(TARGET orrery_sdk POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${ORRERY_MODULE} ${ORRERY_SDK_FOLDER})
add_dependencies(orrery_sdk orrery_wasm)
