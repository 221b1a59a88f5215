# libflipbook stands alone: it uses nothing else of the tree. The command line links the static
# flipbook_client, and users the shared library.
pkg_check_modules(packages_of_client REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.85 libcjson nettle)
file(GLOB sources CONFIGURE_DEPENDS *.c)

add_library(flipbook_client STATIC ${sources})
target_include_directories(flipbook_client PUBLIC include)
target_link_libraries(flipbook_client PUBLIC PkgConfig::packages_of_client)
set_target_properties(flipbook_client PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(libflipbook SHARED $<TARGET_OBJECTS:flipbook_client>)
target_link_libraries(libflipbook PRIVATE PkgConfig::packages_of_client)
set_target_properties(libflipbook PROPERTIES
    OUTPUT_NAME flipbook EXPORT_NAME client VERSION 1.0.0 SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flipbook)
install(TARGETS libflipbook EXPORT flipbook INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/flipbook TYPE INCLUDE)
install(EXPORT flipbook NAMESPACE flipbook:: FILE flipbook-config.cmake DESTINATION ${package_dir})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(flipbook-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flipbook-config-version.cmake DESTINATION ${package_dir})

# Relative to the .pc file, so that it holds under any prefix that is chosen at install time.
file(RELATIVE_PATH includedir_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(flipbook.pc.in flipbook.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flipbook.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
