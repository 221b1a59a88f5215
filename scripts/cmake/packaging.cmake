# What `cmake --install` installs beside the C library (clients/c), and the .deb that `cpack` makes.
install(TARGETS flipbookd flipbook)
install(FILES core/draw/plugin.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/flipbook)
install(DIRECTORY docs/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs/ TYPE DOC PATTERN man EXCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/flipbook
        PATTERN node_modules EXCLUDE PATTERN build EXCLUDE)
install(FILES docker/flipbookd.service DESTINATION lib/systemd/system)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Flipbook project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "The daemon flipbookd, the command line flipbook, and the C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg) # For MP4 and WebM.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # Also has ldconfig run on installing.
include(CPack)
