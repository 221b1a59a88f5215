# flipbook_module(NAME [USES modules and libraries...] [PACKAGES pkg-config names...]
#                 [ONLY regex] [EXCEPT regex])
#
# Makes the static library flipbook_NAME from every C file in and below the current folder but
# main.c. A file that ends in _avx2.c or _avx512.c is built for that instruction set, on x86-64 only,
# and one that ends in _neon.c on arm64 only.
# ONLY and EXCEPT choose among the files by their paths in the folder, for one that holds two modules.
function(flipbook_module name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "ONLY;EXCEPT" "USES;PACKAGES")
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "(^|/)main\\.c$")
    if(ARG_ONLY)
        list(FILTER sources INCLUDE REGEX "${ARG_ONLY}")
    elseif(ARG_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "${ARG_EXCEPT}")
    endif()
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        list(FILTER sources EXCLUDE REGEX "_avx(2|512)\\.c$")
    endif()
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
        list(FILTER sources EXCLUDE REGEX "_neon\\.c$")
    endif()
    # Kernels are called through tables, so optimising at link time would only lose their pragmas.
    foreach(source IN LISTS sources)
        if(source MATCHES "_avx2\\.c$")
            set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -march=x86-64-v3 -fno-lto)
        elseif(source MATCHES "_avx512\\.c$")
            set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -march=x86-64-v4 -fno-lto)
        elseif(source MATCHES "_neon\\.c$")
            set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -fno-lto)
        endif()
    endforeach()

    add_library(flipbook_${name} STATIC ${sources})
    target_link_libraries(flipbook_${name} PUBLIC ${ARG_USES})
    if(ARG_PACKAGES)
        pkg_check_modules(packages_of_${name} REQUIRED IMPORTED_TARGET GLOBAL ${ARG_PACKAGES})
        target_link_libraries(flipbook_${name} PUBLIC PkgConfig::packages_of_${name})
    endif()
endfunction()

# Link-time optimisation saves up to a tenth of a frame's time, but takes long. So objects hold plain
# code as well, and only what is passed to flipbook_optimise(PROGRAM) is compiled anew as it is linked.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
    add_compile_options(-flto=auto -ffat-lto-objects)
    add_link_options($<IF:$<BOOL:$<TARGET_PROPERTY:FLIPBOOK_OPTIMISED>>,-flto=auto,-fno-lto>
                     -ffp-contract=off)
endif()

function(flipbook_optimise program)
    set_target_properties(${program} PROPERTIES FLIPBOOK_OPTIMISED ON)
endfunction()
