// The input is the text of a fractal's centre.
#include "core/objects/textures/decimal.h"
#include "core/objects/textures/orbit.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    OrbitDesc desc = {.steps = 1};
    if (!decimal_parse((const char *)data, size, &desc.c_re)) {
        return 0;
    }
    insist(size <= DECIMAL_TEXT_MAX, "the text is no longer than DECIMAL_TEXT_MAX");
    char text[DECIMAL_TEXT_MAX + 1] = {0}, *end;
    memcpy(text, data, size);
    double number = strtod(text, &end);
    insist(end == text + size, "strtod reads all of it too");

    // An orbit's second point is its constant.
    OrbitTracer tracer = orbit_begin(&desc);
    Buffer orbit = {0};
    if (fabs(number) <= ORBIT_COORDINATE_MAX && orbit_trace(&tracer, &orbit) == PROGRESS_DONE) {
        double x = ((const OrbitPoint *)orbit.bytes)[1].x;
        insist(fabs(x - number) <= fabs(number) * 1e-15 + 1e-320, "it has strtod's value");
    }
    buffer_free(&orbit);
    return 0;
}
