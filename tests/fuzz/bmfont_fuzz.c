// The input is a BMFont, in which a text is set, wrapped, shrunk and cut.
#include "tests/fuzz/fuzz.h"

static const char DOCUMENT[] =
    "{\"width\": 64, \"height\": 64, \"assets\": {\"f\": \"input\"},"
    " \"objects\": [{\"type\": \"text\", \"fontFamily\": \"f\", \"text\": \"HI \\u05d0\\u6f22 "
    "HIHIHI\","
    "  \"wordWrapWidth\": 30, \"maxLines\": 2, \"minFontSize\": 14, \"fontStyle\": \"italic\","
    "  \"strokeThickness\": 1, \"alpha\": 0.5}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_play_with_input(DOCUMENT, data, size);
    return 0;
}
