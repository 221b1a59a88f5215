cmake_minimum_required(VERSION 3.21)
project(flipbook VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A render service: a JSON scene in, PNG frames and physics state out")

option(FLIPBOOK_TESTS "Build the tests, which need Criterion" OFF)
option(FLIPBOOK_FUZZ "Build the fuzz targets with libFuzzer, which needs clang" OFF)
option(FLIPBOOK_WERROR "Treat warnings as errors" OFF)
set(FLIPBOOK_SANITIZE "" CACHE STRING "Sanitizers, as given to -fsanitize")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add rounds differently, and would make results depend on the CPU.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes
                    $<$<BOOL:${FLIPBOOK_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})
if(FLIPBOOK_SANITIZE)
    add_compile_options(-fsanitize=${FLIPBOOK_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${FLIPBOOK_SANITIZE})
    add_compile_definitions(FLIPBOOK_CHECK_INVARIANTS)
endif()
if(FLIPBOOK_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
include(scripts/cmake/embed.cmake)
include(scripts/cmake/modules.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(api)
add_subdirectory(server)
add_subdirectory(clients)
include(scripts/cmake/packaging.cmake)
if(FLIPBOOK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
