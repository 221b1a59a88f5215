# Each NAME_fuzz.c becomes the program fuzz_NAME, whose inputs are in corpus/NAME. With FLIPBOOK_FUZZ
# it is a libFuzzer program; without, it only replays the files that it is given.
add_library(fuzz_support STATIC fuzz.c)
target_link_libraries(fuzz_support PUBLIC test_exercise flipbook_lua)

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS targets)
    string(REGEX REPLACE ".*/(.*)_fuzz\\.c$" "\\1" name ${source})
    add_executable(fuzz_${name} ${source} $<IF:$<BOOL:${FLIPBOOK_FUZZ}>,mutate.c,replay.c>)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
    target_link_options(fuzz_${name} PRIVATE $<$<BOOL:${FLIPBOOK_FUZZ}>:-fsanitize=fuzzer>)
    file(GLOB inputs CONFIGURE_DEPENDS corpus/${name}/*)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${inputs})
    set_tests_properties(fuzz_${name} PROPERTIES TIMEOUT 300)
endforeach()
target_link_libraries(fuzz_compression PRIVATE flipbook_server)
target_link_libraries(fuzz_delta PRIVATE flipbook_client)
target_link_libraries(fuzz_rows PRIVATE flipbook_cli)
