// Julia, Mandelbrot and burning ship sets. docs/textures.md has the formulas.
#include "core/base/maths.h"
#include "core/objects/textures/gradient.h"
#include "core/objects/textures/patch.h"
#include "core/objects/types.h"

#include <math.h>

enum {
    LEFT,
    SPAN_X,
    TOP,
    SPAN_Y,
    C_RE,
    C_IM,
    RED,
    GREEN,
    BLUE,
    MAX_ITERATIONS,
    KIND,
    PALETTE,
    PALETTE_OFFSET,
    INSIDE_COLOR,
    SMOOTH,
};

static const char *const KINDS[] = {
    [ESCAPE_JULIA] = "julia",
    [ESCAPE_MANDELBROT] = "mandelbrot",
    [ESCAPE_BURNING_SHIP] = "burningShip",
    NULL,
};

static const FlipbookProperty PROPERTIES[] = {
    [LEFT] = {.name = "left", .alias = "v1", .initial = -1.5},
    [SPAN_X] = {.name = "spanX", .alias = "v2", .initial = 3},
    [TOP] = {.name = "top", .alias = "v3", .initial = -1},
    [SPAN_Y] = {.name = "spanY", .alias = "v4", .initial = 2},
    [C_RE] = {.name = "cRe", .alias = "x0", .initial = -0.4},
    [C_IM] = {.name = "cIm", .alias = "y0", .initial = -0.6},
    [RED] = {.name = "red", .alias = "c1", .initial = 8},
    [GREEN] = {.name = "green", .alias = "c2", .initial = 5},
    [BLUE] = {.name = "blue", .alias = "c3", .initial = 25},
    [MAX_ITERATIONS] = {.name = "maxIterations",
                        .kind = FLIPBOOK_WHOLE,
                        .initial = 64,
                        .max = 1 << 30},
    [KIND] = {.name = "kind", .kind = FLIPBOOK_CHOICE, .choices = KINDS},
    [PALETTE] = {.name = "palette", .kind = FLIPBOOK_PALETTE},
    [PALETTE_OFFSET] = {.name = "paletteOffset"},
    [INSIDE_COLOR] = {.name = "insideColor", .kind = FLIPBOOK_COLOR, .optional = true},
    [SMOOTH] = {.name = "smooth", .kind = FLIPBOOK_BOOL},
    {0},
};

// Adding 2^52 leaves no room for a fraction, so the sum is rounded: half to even.
static unsigned shade(double value) {
    return (unsigned)(maths_clamp(value, 0, 255) + 0x1p52 - 0x1p52);
}

// `n` is the limit for a point that is inside, and less for any other.
static Color color_of(const FlipbookValue *values, double n) {
    double limit = values[MAX_ITERATIONS].number;
    if (n >= limit && values[INSIDE_COLOR].given) {
        return values[INSIDE_COLOR].color;
    }
    if (!values[PALETTE].count) {
        return color_rgba(shade(n * values[RED].number), shade(n * values[GREEN].number),
                          shade(n * values[BLUE].number), 255);
    }
    double offset = values[PALETTE_OFFSET].number;
    double place = (n < limit ? n / limit : 1) + (offset - floor(offset));
    return gradient_at(values[PALETTE].colors, values[PALETTE].count,
                       place > 1 ? place - 1 : place);
}

// For x of at least 1, from the upper half of its bits: to six places, which is ample for a colour,
// and several times as fast as maths_log.
static double rough_log_2(uint32_t upper_half) {
    double mantissa = 1 + (int32_t)(upper_half & 0xFFFFF) * 0x1p-20;
    double t = (mantissa - 1) / (mantissa + 1), tt = t * t;
    double atanh = t * (1 + tt * (1 / 3.0 + tt * (1 / 5.0 + tt * (1 / 7.0 + tt * (1 / 9.0)))));
    return ((int32_t)(upper_half >> 20) - 1023) + atanh * 2.8853900817779268; // 2 / ln 2.
}

// Far from the set each step squares the size, so its double logarithm tells how many of the steps
// were not needed to pass radius 2.
static void find_excess(const uint32_t *sizes, int count, double *excess) {
    for (int i = 0; i < count; i++) {
        excess[i] = rough_log_2(upper_half(rough_log_2(sizes[i]))) - 2;
    }
}

// The count from which on the colour no longer changes. Palettes end there.
static uint32_t last_shade(const FlipbookValue *values) {
    double limit = values[MAX_ITERATIONS].number, last = 0;
    if (values[PALETTE].count || values[INSIDE_COLOR].given) {
        return (uint32_t)limit;
    }
    for (int channel = RED; channel <= BLUE; channel++) {
        if (values[channel].number > 0) {
            last = maths_max(last, ceil(255 / values[channel].number));
        }
    }
    return (uint32_t)maths_min(last, limit);
}

// Counting on past the last shade changes no pixel. A very high limit is still taken at its word,
// because that is how one asks for a heavy frame in a load test.
static uint32_t steps_needed(const FlipbookValue *values) {
    enum { SHORTENED_MAX = 4096 };
    double limit = values[MAX_ITERATIONS].number;
    return limit <= SHORTENED_MAX && values[SMOOTH].number == 0 ? last_shade(values)
                                                                : (uint32_t)limit;
}

typedef struct Coloring {
    const FlipbookValue *values;
    int width;
    Color *out;
    size_t stride;
} Coloring;

static void color_row(void *user, int row, const uint32_t *counts, const uint32_t *sizes) {
    const Coloring *coloring = user;
    const FlipbookValue *values = coloring->values;
    Color *out = coloring->out + row * coloring->stride;
    double excess[PATCH_SIDE];
    int width = coloring->width;
    bool smooth = values[SMOOTH].number != 0;
    if (smooth) {
        find_excess(sizes, width, excess);
    }
    for (int i = 0; i < width; i++) {
        double n = counts[i];
        bool has_escaped = n < values[MAX_ITERATIONS].number;
        out[i] = color_of(values, smooth && has_escaped ? maths_max(n - excess[i], 0) : n);
    }
}

// Fills in as many columns or rows from `first` on as fit a patch, for a texture `size` across.
static void place_lines(PatchLines *lines, double start, double span, int size, int first,
                        int wanted) {
    lines->count = maths_min_int(PATCH_SIDE, wanted);
    for (int i = 0; i < lines->count; i++) {
        lines->at[i] = start + (first + i) * span / size;
    }
}

// Writes `colors`, or if that is NULL, `indices`.
static void generate(const FlipbookParams *params, const FlipbookArea *area, Color *colors,
                     uint16_t *indices) {
    const FlipbookValue *values = params->values;
    EscapePatch patch = {.formula = {.kind = (EscapeKind)values[KIND].number,
                                     .c_re = values[C_RE].number,
                                     .c_im = values[C_IM].number,
                                     .limit = steps_needed(values),
                                     .smooth = values[SMOOTH].number != 0}};
    for (int left = 0; left < area->width; left += PATCH_SIDE) {
        place_lines(&patch.xs, values[LEFT].number, values[SPAN_X].number, params->width,
                    area->x + left, area->width - left);
        for (int top = 0; top < area->height; top += PATCH_SIDE) {
            place_lines(&patch.ys, values[TOP].number, values[SPAN_Y].number, params->height,
                        area->y + top, area->height - top);
            size_t to = top * area->stride + left;
            if (colors) {
                patch_iterate(&patch, color_row,
                              &(Coloring){values, patch.xs.count, colors + to, area->stride});
            } else {
                patch_count(&patch, last_shade(values), indices + to, area->stride);
            }
        }
    }
}

static void fractal_fill(const FlipbookParams *params, const FlipbookArea *area, Color *out) {
    generate(params, area, out, NULL);
}

static void fractal_index(const FlipbookParams *params, const FlipbookArea *area, uint16_t *out) {
    generate(params, area, NULL, out);
}

static size_t fractal_palette(const FlipbookParams *params, Color *colors, size_t capacity) {
    size_t count = (size_t)last_shade(params->values) + 1;
    if (params->values[SMOOTH].number != 0 || count > capacity) {
        return 0;
    }
    for (size_t n = 0; n < count; n++) {
        colors[n] = color_of(params->values, (double)n);
    }
    return count;
}

static double fractal_cost(const FlipbookParams *params) {
    double coloring = params->values[SMOOTH].number != 0 ? 30 : 2;
    return coloring + params->values[MAX_ITERATIONS].number * escape_step_ns(cpu_level());
}

const FlipbookTexture FRACTAL_TEXTURE = {
    .abi = FLIPBOOK_ABI,
    .name = "fractal",
    .properties = PROPERTIES,
    .fill = fractal_fill,
    .cost = fractal_cost,
    .palette = fractal_palette,
    .index = fractal_index,
};
