// The input is a font, in which a fading text with a stroke is set.
#include "tests/fuzz/fuzz.h"

static const char DOCUMENT[] =
    "{\"width\": 64, \"height\": 64, \"assets\": {\"f\": {\"type\": \"font\", \"src\": \"input\"}},"
    " \"objects\": [{\"type\": \"text\", \"fontFamily\": \"f\", \"text\": \"HI H\\u05d0\","
    "  \"wordWrapWidth\": 30, \"strokeThickness\": 2, \"alpha\": 0.5}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_play_with_input(DOCUMENT, data, size);
    return 0;
}
