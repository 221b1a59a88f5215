add_subdirectory(c)
add_subdirectory(cli)

install(FILES lua/flipbook.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/flipbook)
