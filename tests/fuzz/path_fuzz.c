// The input is SVG path data, which is measured, traced and stroked.
#include "core/draw/path/svg_path.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    PathSteps steps = {0};
    Error err = {0};
    bool ok = svg_path_parse(arena_string(&arena, (const char *)data, size), &steps, &err);
    insist(ok == !err.code, "a refusal says why");
    if (ok && steps.count) {
        Rect box = path_bounds(steps.items, steps.count);
        insist(isfinite(box.x + box.y + box.width + box.height), "a path's box is finite");
        Outline outline = {0}, stroke = {0};
        path_trace(steps.items, steps.count, &outline);
        outline_stroke(&outline, 3, (Join)(size % 3), (Cap)(size / 3 % 3), &stroke);
        ARRAY_EACH(point, &outline.points) {
            insist(isfinite(point->x + point->y), "a path's points are finite");
        }
        outline_free(&outline);
        outline_free(&stroke);
    }
    ARRAY_FREE(&steps);
    arena_free(&arena);
    return 0;
}
