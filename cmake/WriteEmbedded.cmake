# The build step of orrery_embed: writes FILES, found under BASE, to OUTPUT as the C table named TABLE.
set(arrays "")
set(rows "")
set(index 0)
string(REPEAT "0x..," 24 one_line)

# Appends a file's bytes to `arrays`, and sets `members` to the pointer and the size that stand for them.
function(add_array array path)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(REGEX REPLACE "(${one_line})" "\\1\n" bytes "${bytes}")
    set(arrays "${arrays}static const unsigned char ${array}[] = {\n${bytes}0};\n" PARENT_SCOPE)
    set(members "(const char *)${array}, sizeof ${array} - 1" PARENT_SCOPE)
endfunction()

foreach(name IN LISTS FILES)
    add_array(file_${index} ${BASE}/${name})
    string(APPEND rows "    {\"${name}\", ${members}, ")
    set(members "NULL, 0")
    if(GZIP)
        execute_process(COMMAND gzip -9 --no-name --stdout ${BASE}/${name} OUTPUT_FILE ${OUTPUT}.gz
            COMMAND_ERROR_IS_FATAL ANY)
        add_array(gzipped_${index} ${OUTPUT}.gz)
    endif()
    string(APPEND rows "${members}},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT}
    "#include \"${TABLE}.h\"\n\n${arrays}\nconst embedded_file ${TABLE}[] = {\n${rows}    {0},\n};\n")
