# Builds anywhere that Flipbook's header is installed:
#
#     cmake -S . -B build && cmake --build build
#     flipbook render rings.json --plugin build/rings.so --to 1000 -o rings.gif
cmake_minimum_required(VERSION 3.18)
project(rings LANGUAGES C)

find_path(FLIPBOOK_INCLUDE_DIR flipbook/plugin.h REQUIRED)

add_library(rings MODULE rings.c)
set_target_properties(rings PROPERTIES PREFIX "")
target_include_directories(rings PRIVATE ${FLIPBOOK_INCLUDE_DIR})
target_compile_options(rings PRIVATE -O2 -ffp-contract=off)
target_link_libraries(rings PRIVATE m)
