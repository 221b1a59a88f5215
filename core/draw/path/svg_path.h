// SVG's path data, as steps between absolute points. Every curve and arc becomes cubic.
#pragma once

#include "core/base/error.h"
#include "core/draw/path/outline.h"

enum { PATH_STEPS_MAX = 1 << 16 };

typedef enum PathVerb { VERB_MOVE, VERB_LINE, VERB_CUBIC, VERB_CLOSE } PathVerb;

// Snapshots hold these as they lie in memory, so there is no padding.
typedef struct PathStep {
    uint64_t verb; // A PathVerb.
    Point to;
    Point controls[2]; // 0 but for a cubic.
} PathStep;

typedef ARRAY(PathStep) PathSteps;

// Appends to `steps`, which the caller frees. A failure says what was expected, and where.
bool svg_path_parse(const char *text, PathSteps *steps, Error *err);
// The least box around the path itself, which its control points may lie outside.
Rect path_bounds(const PathStep *steps, size_t count);
void path_trace(const PathStep *steps, size_t count, Outline *out);
