file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(microbench ${sources})
target_link_libraries(microbench PRIVATE test_exercise)
# Runs each benchmark once, untimed, so that none rots.
add_test(NAME microbench COMMAND microbench --once)
