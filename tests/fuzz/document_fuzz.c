// The input is a document.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_play(exercise_read(fuzz_engine(), data, size, fuzz_files(), fuzz_halt(), &(Error){0}));
    return 0;
}
