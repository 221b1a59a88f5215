// Runs a fuzz target on the files that are named, where there is no libFuzzer.
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

int main(int argc, char **argv) {
    insist(argc > 1, "there is an input to replay");
    for (int i = 1; i < argc; i++) {
        Buffer input = {0};
        (void)fprintf(stderr, "%s\n", argv[i]);
        exercise_read_file(argv[i], &input);
        LLVMFuzzerTestOneInput((const uint8_t *)buffer_string(&input), input.size);
        buffer_free(&input);
    }
    return 0;
}
