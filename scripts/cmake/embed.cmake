# flipbook_embed(TARGET SYMBOL [BASE FOLDER] FILE...)
#
# Builds files into TARGET as `const EmbeddedFile SYMBOL[]`, in the order given and ending at the
# row with no name (see core/base/system/embedded.h). A relative path counts from the current folder.
# A row has the file's name alone, or with BASE its path from that folder.
function(flipbook_embed target symbol)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" BASE "")
    set(blocks "")
    set(rows "")
    set(paths "")
    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
        get_filename_component(path ${file} ABSOLUTE)
        get_filename_component(name ${file} NAME)
        if(arg_BASE)
            file(RELATIVE_PATH name ${arg_BASE} ${path})
        endif()
        list(LENGTH paths index)
        list(APPEND paths ${path})
        file(SIZE ${path} size)
        # The assembler takes the bytes as they are: as a C array, a font takes seconds to compile.
        string(APPEND blocks "EMBEDDED_BYTES(${symbol}_${index}, \"${path}\");\n")
        string(APPEND rows "    {\"${name}\", ${symbol}_${index}, ${size}},\n")
        # The hash makes the source change with the file, which a compiler cache cannot see.
        file(SHA256 ${path} hash)
        string(APPEND blocks "typedef int ${symbol}_${index}_${hash};\n")
    endforeach()

    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.c)
    file(GENERATE OUTPUT ${source} CONTENT "#include \"core/base/system/embedded.h\"\n\n${blocks}
const EmbeddedFile ${symbol}[] = {\n${rows}    {0},\n};\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
    # The link-time optimiser would part the rows from the assembly that they point to.
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fno-lto)
    target_sources(${target} PRIVATE ${source})
endfunction()
