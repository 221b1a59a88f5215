# Builds the playground into the server: its page, its libraries, the examples and the manual.
set(root ${PROJECT_SOURCE_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR}/playground)
file(GLOB page CONFIGURE_DEPENDS ${root}/clients/playground/*)
list(FILTER page INCLUDE REGEX "\\.(html|css|js|svg)$")

# CodeMirror 5 and Marked come from the system. Their licences are in docs/licences.
find_path(FLIPBOOK_CODEMIRROR lib/codemirror.js REQUIRED NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/javascript/codemirror)
find_file(FLIPBOOK_MARKED marked.min.js REQUIRED NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/javascript/marked)

# Writes the parts of CodeMirror that are named, end to end, as the one file `name`.
function(join_codemirror name)
    list(TRANSFORM ARGN PREPEND ${FLIPBOOK_CODEMIRROR}/)
    file(MAKE_DIRECTORY ${made})
    execute_process(COMMAND ${CMAKE_COMMAND} -E cat ${ARGN} OUTPUT_FILE ${made}/joined
                    COMMAND_ERROR_IS_FATAL ANY)
    file(COPY_FILE ${made}/joined ${made}/${name} ONLY_IF_DIFFERENT)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()
join_codemirror(codemirror.css lib/codemirror.css addon/hint/show-hint.css addon/dialog/dialog.css)
join_codemirror(codemirror.js lib/codemirror.js
                mode/javascript/javascript.js mode/lua/lua.js mode/xml/xml.js
                addon/edit/closebrackets.js addon/edit/matchbrackets.js addon/comment/comment.js
                addon/hint/show-hint.js addon/dialog/dialog.js
                addon/search/searchcursor.js addon/search/search.js)

file(GLOB_RECURSE tree CONFIGURE_DEPENDS RELATIVE ${root} ${root}/examples/* ${root}/docs/*)
list(FILTER tree INCLUDE REGEX "^[-_./A-Za-z0-9]+$")
# The examples' own programs and pages are left out, and so is the document that needs a plugin.
list(FILTER tree EXCLUDE REGEX "\\.(m?js|ts|py|html|css)$|/(package[^/]*|tsconfig)\\.json$")
list(FILTER tree EXCLUDE REGEX "^examples/plugin/|^docs/man/|/node_modules/|/\\.")
list(APPEND tree README.md)

# The page offers each map, and each JSON file that has something to draw.
set(examples "")
foreach(path IN LISTS tree)
    set(keys "")
    if(path MATCHES "^examples/.*\\.jsonc?$")
        file(STRINGS ${root}/${path} keys REGEX "\"(objects|scenes)\" *:" LIMIT_COUNT 1)
    endif()
    if(NOT keys STREQUAL "" OR path MATCHES "^examples/.*\\.tm[xj]$")
        list(APPEND examples ${path})
    endif()
endforeach()
foreach(index tree examples)
    list(JOIN ${index} "\n" lines)
    file(CONFIGURE OUTPUT ${made}/${index}.txt CONTENT "${lines}")
endforeach()

flipbook_embed(flipbook_server PLAYGROUND_PAGE ${page} ${FLIPBOOK_MARKED}
               ${made}/codemirror.js ${made}/codemirror.css ${made}/tree.txt ${made}/examples.txt)
list(TRANSFORM tree PREPEND ${root}/)
flipbook_embed(flipbook_server PLAYGROUND_TREE BASE ${root} ${tree})
