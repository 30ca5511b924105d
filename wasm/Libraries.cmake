# The parts of the libraries that the protocol calls, compiled from what fetch_sources.sh downloads. They take the
# names of the targets that cmake/Libraries.cmake finds for a native build.
set(sources ${PROJECT_SOURCE_DIR}/build-sources)
set(generated ${PROJECT_BINARY_DIR}/library_headers)

function(orrery_library_from_source name file)
    add_library(${name} STATIC ${sources}/${name}/${file})
    target_include_directories(${name} SYSTEM PUBLIC ${sources} ${sources}/${name})
    target_compile_options(${name} PRIVATE -w)
    add_library(PkgConfig::${name} ALIAS ${name})
endfunction()

orrery_library_from_source(cjson cJSON.c)

# No code of nettle is linked. Its hashes serve only tokens, which a local hub lacks, so they are left as imports.
# The linker reads only one list of those, so the three functions of the rules' module are in it too.
add_library(nettle STATIC wasm/base64.c)
target_include_directories(nettle SYSTEM PUBLIC ${generated} ${sources})
target_link_options(nettle INTERFACE LINKER:--allow-undefined-file=${CMAKE_CURRENT_LIST_DIR}/imports.txt)
orrery_strict(nettle)
add_library(PkgConfig::nettle ALIAS nettle)
file(STRINGS ${sources}/nettle/configure.ac declaration REGEX "^AC_INIT")
string(REGEX MATCH "([0-9]+)\\.([0-9]+)" version "${declaration}")
set(MAJOR_VERSION ${CMAKE_MATCH_1})
set(MINOR_VERSION ${CMAKE_MATCH_2})
set(NETTLE_USE_MINI_GMP 0)
configure_file(${sources}/nettle/version.h.in ${generated}/nettle/version.h @ONLY)

orrery_library_from_source(zlib crc32.c)
target_compile_definitions(zlib PRIVATE Z_TESTW=0) # One table in place of nine.
