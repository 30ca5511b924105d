# The parts of cJSON, nettle and zlib that the protocol calls, compiled from what fetch_sources.sh downloads. They take
# the names of the targets that cmake/Libraries.cmake finds for a native build.
set(sources ${PROJECT_SOURCE_DIR}/build-sources)
set(generated ${PROJECT_BINARY_DIR}/library_headers)

function(orrery_library_from_source name)
    list(TRANSFORM ARGN PREPEND ${sources}/${name}/)
    file(GLOB files ${ARGN})
    add_library(${name} STATIC ${files})
    target_include_directories(${name} SYSTEM PUBLIC ${generated} ${sources} ${sources}/${name})
    target_compile_options(${name} PRIVATE -w)
    add_library(PkgConfig::${name} ALIAS ${name})
endfunction()

orrery_library_from_source(cjson cJSON.c)

orrery_library_from_source(nettle base16-encode.c base64-??code.c hmac.c hmac-sha256.c memeql-sec.c memxor.c
    sha256.c sha256-compress*.c sha256-meta.c write-be32.c)
file(STRINGS ${sources}/nettle/configure.ac declaration REGEX "^AC_INIT")
string(REGEX MATCH "([0-9]+)\\.([0-9]+)" version "${declaration}")
set(MAJOR_VERSION ${CMAKE_MATCH_1})
set(MINOR_VERSION ${CMAKE_MATCH_2})
set(NETTLE_USE_MINI_GMP 0)
configure_file(${sources}/nettle/version.h.in ${generated}/nettle/version.h @ONLY)

orrery_library_from_source(zlib crc32.c)
target_compile_definitions(zlib PRIVATE Z_TESTW=0) # One table in place of nine.
