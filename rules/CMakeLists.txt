# The encoding of values is a library of its own, since the sandbox and its host may be in different modules.
add_library(orrery_rules_value STATIC value/value.c)
target_include_directories(orrery_rules_value PUBLIC include)
target_link_libraries(orrery_rules_value PRIVATE m)
orrery_strict(orrery_rules_value)

# Lua is compiled from the system's source package, since its library can be neither metered nor made deterministic.
set(lua ${PROJECT_SOURCE_DIR}/build-sources/lua5.4/src)
if(NOT EXISTS ${lua})
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/cmake/fetch_sources.sh lua5.4)
endif()
if(NOT EXISTS ${lua})
    message(FATAL_ERROR "Rules need the sources of Lua 5.4, which cmake/fetch_sources.sh could not download. "
        "It needs apt and dpkg-dev; without them, unpack Lua so that ${lua}/lua.h exists.")
endif()

set(lua_sources lapi lcode lctype ldebug ldo ldump lfunc lgc llex lmem lobject lopcodes lparser lstate lstring ltable
    ltm lundump lvm lzio lauxlib lbaselib lmathlib lstrlib ltablib lutf8lib)
list(TRANSFORM lua_sources REPLACE ".+" "${lua}/\\0.c")
add_library(orrery_lua OBJECT ${lua_sources})
target_include_directories(orrery_lua SYSTEM PUBLIC ${lua} ${CMAKE_CURRENT_BINARY_DIR})
# Debian's build writes this header, for the paths of modules, which no script can load.
file(CONFIGURE OUTPUT lua5.4-deb-multiarch.h CONTENT "")
target_include_directories(orrery_lua PUBLIC src include)
target_compile_options(orrery_lua PRIVATE -w "SHELL:-include hooks/number_hooks.h")
target_compile_definitions(orrery_lua PUBLIC _XOPEN_SOURCE=700)

# orrery_hook_lua(<header> <source>...) puts one of the headers in src/hooks/ before some of Lua's sources.
function(orrery_hook_lua header)
    list(TRANSFORM ARGN PREPEND ${lua}/)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_FLAGS "-include hooks/${header}")
endfunction()
orrery_hook_lua(vm_hooks.h lvm.c lapi.c)
orrery_hook_lua(call_hooks.h ldo.c)
orrery_hook_lua(gc_hooks.h lgc.c)
orrery_hook_lua(debug_hooks.h ldebug.c)
orrery_hook_lua(compiler_hooks.h lcode.c)
orrery_hook_lua(buffer_hooks.h lauxlib.c)
orrery_hook_lua(base_hooks.h lbaselib.c)
orrery_hook_lua(math_hooks.h lmathlib.c)
orrery_hook_lua(string_hooks.h lstrlib.c)
orrery_hook_lua(table_hooks.h ltablib.c)
orrery_hook_lua(utf8_hooks.h lutf8lib.c)
set_source_files_properties(${lua}/lvm.c PROPERTIES COMPILE_DEFINITIONS RULES_HOOKS_UPVALUES)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(orrery_sandbox STATIC ${sources})
target_link_libraries(orrery_sandbox PUBLIC orrery_rules_value PRIVATE orrery_lua m)
orrery_strict(orrery_sandbox)

# A host links to this. As WebAssembly, it imports the sandbox from another module.
add_library(orrery_rules INTERFACE)
target_link_libraries(orrery_rules INTERFACE orrery_rules_value)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    file(CONFIGURE OUTPUT setjmp.h CONTENT "") # Lua includes it, and wasi-libc has none.
    target_compile_definitions(orrery_lua PUBLIC _Thread_local=) # There is one thread, and Clang 14 would want atomics.
    target_compile_definitions(orrery_lua PRIVATE LUA_USE_JUMPTABLE=0)
    set_source_files_properties(${lua}/lvm.c ${lua}/ltable.c ${lua}/ldo.c PROPERTIES COMPILE_OPTIONS -O2)
else()
    target_link_libraries(orrery_rules INTERFACE orrery_sandbox)
endif()
