// The input is an atlas, or an image: the file of an asset whose every frame a sprite plays.
#include "tests/fuzz/fuzz.h"

static const char DOCUMENT[] =
    "{\"width\": 64, \"height\": 64, \"assets\": {\"a\": \"input\"},"
    " \"animations\": {\"all\": {\"texture\": \"a\", \"frameRate\": 60}},"
    " \"objects\": [{\"type\": \"sprite\", \"texture\": \"a\", \"x\": 32, \"y\": 32,"
    "  \"flipX\": true, \"play\": \"all\"}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_play_with_input(DOCUMENT, data, size);
    return 0;
}
