# Builds the playground into the server, with the example documents and the files that they use.
file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/clients/playground/*)
list(FILTER page INCLUDE REGEX "\\.(html|css|js|svg)$")

set(folder ${PROJECT_SOURCE_DIR}/examples)
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/* ${folder}/*/*)
list(FILTER examples INCLUDE REGEX "^[-_./A-Za-z0-9]+\\.(json|png|t[ms]?[xj])$")
list(FILTER examples EXCLUDE REGEX "^(game-server|plugin)/") # These need more than the daemon.
list(JOIN examples "\n" index)
file(CONFIGURE OUTPUT examples.txt CONTENT "${index}\n")

list(TRANSFORM examples PREPEND ${folder}/)
flipbook_embed(flipbook_server PLAYGROUND_FILES
               ${page} ${examples} ${CMAKE_CURRENT_BINARY_DIR}/examples.txt)
