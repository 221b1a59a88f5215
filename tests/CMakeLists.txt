pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

# The fuzz targets and benchmarks use this too, so it does without Criterion.
add_library(test_exercise STATIC support/exercise.c)
target_link_libraries(test_exercise PUBLIC flipbook_api)
target_compile_definitions(test_exercise PUBLIC PROJECT_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB support CONFIGURE_DEPENDS support/*.c)
list(FILTER support EXCLUDE REGEX "/exercise\\.c$")
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC test_exercise PkgConfig::criterion)

# One Criterion program for the tests in and below FOLDER, which mirrors a folder of the product.
function(unit_tests folder)
    string(REPLACE "/" "_" name "test_${folder}")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    register_tests(${name})
endfunction()

function(register_tests name)
    add_test(NAME ${name} COMMAND ${name})
    # Criterion exits with 0 after a sanitizer's report, or with no tests, unless it is told this.
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 FAIL_REGULAR_EXPRESSION "Tested: 0 "
        ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1")
endfunction()

foreach(module base draw raster codec text physics model sim objects render)
    unit_tests(core/${module})
endforeach()
unit_tests(core/lua flipbook_lua)
unit_tests(api)
unit_tests(server flipbook_server)
unit_tests(clients/cli flipbook_cli)

# All of flipbook_document goes in, used or not, so the link fails if any of it needs the renderer.
add_executable(test_headless headless/headless_test.c)
target_link_libraries(test_headless PRIVATE -Wl,--whole-archive flipbook_document
                      -Wl,--no-whole-archive PkgConfig::criterion)
register_tests(test_headless)

add_subdirectory(fuzz)
add_subdirectory(bench/micro)
