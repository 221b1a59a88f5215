# libflipbook stands alone: it uses nothing else of the tree. The command line links the static
# flipbook_client, and users the shared library.
pkg_check_modules(packages_of_client REQUIRED IMPORTED_TARGET GLOBAL libcurl libcjson nettle)
file(GLOB sources CONFIGURE_DEPENDS *.c)

add_library(flipbook_client STATIC ${sources} ${PROJECT_SOURCE_DIR}/scripts/cmake/empty.c)
target_include_directories(flipbook_client PUBLIC include)
target_link_libraries(flipbook_client PUBLIC PkgConfig::packages_of_client)
