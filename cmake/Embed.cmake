# orrery_embed(<target> TABLE <name> BASE <directory> [GZIP] [SED <script>] FILES <file>...)
#
# Compiles files into <target>, again whenever one changes. Each <file> is relative to <directory>, and is known by that
# path. The target's sources include "<name>.h", which declares
#
#     extern const embedded_file <name>[];
#
# in the order given, ending with an entry whose `name` is NULL. GZIP adds a compressed copy of each file, and
# SED edits each with `sed -E` first. See include/embedded_file.h.
include_guard()

function(orrery_embed target)
    cmake_parse_arguments(PARSE_ARGV 1 arg GZIP "TABLE;BASE;SED" "FILES")
    cmake_path(ABSOLUTE_PATH arg_BASE NORMALIZE)
    list(TRANSFORM arg_FILES PREPEND ${arg_BASE}/ OUTPUT_VARIABLE paths)
    set(directory ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    set(writer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)

    file(CONFIGURE OUTPUT ${directory}/${arg_TABLE}.h
        CONTENT "#include <embedded_file.h>\n\nextern const embedded_file ${arg_TABLE}[];\n")
    add_custom_command(OUTPUT ${directory}/${arg_TABLE}.c
        COMMAND ${CMAKE_COMMAND} -DTABLE=${arg_TABLE} -DBASE=${arg_BASE} "-DFILES=${arg_FILES}"
            -DGZIP=${arg_GZIP} -DSED=${arg_SED} -DOUTPUT=${directory}/${arg_TABLE}.c -P ${writer}
        DEPENDS ${paths} ${writer} ${arg_SED}
        COMMENT "Embedding ${arg_TABLE}"
        VERBATIM)
    target_sources(${target} PRIVATE ${directory}/${arg_TABLE}.c)
    target_include_directories(${target} PRIVATE ${directory} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
endfunction()
