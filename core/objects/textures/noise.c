// Seeded three-dimensional gradient noise, in 256 levels. docs/textures.md has the formulas.
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/objects/textures/gradient.h"
#include "core/objects/types.h"

#include <math.h>

enum { FREQUENCY, OCTAVES, OFFSET_X, OFFSET_Y, OFFSET_Z, PALETTE };

// The bounds keep every lattice coordinate, even the finest octave's, well inside 64 bits.
#define OFFSET(name_) \
    { .name = (name_), .min = -1e12, .max = 1e12 }

static const FlipbookProperty PROPERTIES[] = {
    [FREQUENCY] = {.name = "frequency", .initial = 4, .max = 65536},
    [OCTAVES] = {.name = "octaves", .kind = FLIPBOOK_WHOLE, .initial = 4, .min = 1, .max = 16},
    [OFFSET_X] = OFFSET("offsetX"),
    [OFFSET_Y] = OFFSET("offsetY"),
    [OFFSET_Z] = OFFSET("offsetZ"),
    [PALETTE] = {.name = "palette", .kind = FLIPBOOK_PALETTE},
    {0},
};

enum { LEVELS = 256, SPAN = 512 };

// Toward the middles of a cube's edges.
static const signed char GRADIENTS[12][3] = {
    {1, 1, 0},  {-1, 1, 0},  {1, -1, 0}, {-1, -1, 0}, {1, 0, 1},  {-1, 0, 1},
    {1, 0, -1}, {-1, 0, -1}, {0, 1, 1},  {0, -1, 1},  {0, 1, -1}, {0, -1, -1},
};

// A coordinate on an octave's lattice.
typedef struct Place {
    int64_t cell;
    double within;
} Place;

// Noise is 0 at every lattice point, so each octave is shifted to keep theirs apart.
static Place place_of(double coordinate, int octave) {
    double at = coordinate * (1 << octave) + 0.37 * (octave + 1);
    int64_t cell = (int64_t)at;
    cell -= (double)cell > at;
    return (Place){cell, at - (double)cell};
}

static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// Along a row y and z stand still, so the four lattice points that share an x add up to a line.
typedef struct Line {
    double slope, height;
} Line;

static Line line_at(uint64_t seed, int64_t x, Place y, Place z) {
    Line line = {0};
    double fade_y = fade(y.within), fade_z = fade(z.within);
    uint64_t column = hash_mix(seed, (uint64_t)x);
    for (int corner = 0; corner < 4; corner++) {
        int dy = corner & 1, dz = corner >> 1;
        uint64_t hash =
            hash_mix(hash_mix(column, (uint64_t)(y.cell + dy)), (uint64_t)(z.cell + dz));
        const signed char *gradient = GRADIENTS[(hash >> 32) * 12 >> 32];
        double weight = (dy ? fade_y : 1 - fade_y) * (dz ? fade_z : 1 - fade_z);
        line.slope += weight * gradient[0];
        line.height += weight * (gradient[1] * (y.within - dy) + gradient[2] * (z.within - dz));
    }
    return line;
}

static void add_octave(const FlipbookParams *params, int octave, int left, int row, int count,
                       double *sums) {
    const FlipbookValue *values = params->values;
    double step = values[FREQUENCY].number / params->width, amplitude = 1.0 / (1 << octave);
    uint64_t seed = hash_mix(params->seed, (uint64_t)octave);
    Place y = place_of(values[OFFSET_Y].number + row * step, octave);
    Place z = place_of(values[OFFSET_Z].number, octave);
    Line before = {0}, after = {0};
    int64_t cell = INT64_MIN;
    for (int i = 0; i < count; i++) {
        Place x = place_of(values[OFFSET_X].number + (left + i) * step, octave);
        if (x.cell != cell) {
            before = x.cell == cell + 1 ? after : line_at(seed, x.cell, y, z);
            after = line_at(seed, x.cell + 1, y, z);
            cell = x.cell;
        }
        double from = before.slope * x.within + before.height;
        double to = after.slope * (x.within - 1) + after.height;
        sums[i] += amplitude * (from + (to - from) * fade(x.within));
    }
}

// `count` is at most SPAN.
static void make_levels(const FlipbookParams *params, int left, int row, int count, uint16_t *out) {
    double sums[SPAN] = {0}, power = 0;
    for (int octave = 0; octave < params->values[OCTAVES].number; octave++) {
        add_octave(params, octave, left, row, count, sums);
        power += 1.0 / (1U << (2 * octave));
    }
    // Scaled so that the contrast is the same for any number of octaves.
    double gain = 0.625 / sqrt(power);
    for (int i = 0; i < count; i++) {
        out[i] = (uint16_t)(maths_clamp(0.5 + gain * sums[i], 0, 1) * (LEVELS - 1) + 0.5);
    }
}

static int span_at(const FlipbookArea *area, int x) {
    return area->width - x < SPAN ? area->width - x : SPAN;
}

static void noise_index(const FlipbookParams *params, const FlipbookArea *area, uint16_t *out) {
    for (int y = 0; y < area->height; y++, out += area->stride) {
        for (int x = 0; x < area->width; x += SPAN) {
            make_levels(params, area->x + x, area->y + y, span_at(area, x), out + x);
        }
    }
}

static size_t noise_palette(const FlipbookParams *params, Color *colors, size_t capacity) {
    static const Color GREYS[] = {COLOR_BLACK, COLOR_WHITE};
    const FlipbookValue *given = &params->values[PALETTE];
    if (capacity < LEVELS) {
        return 0;
    }
    for (int level = 0; level < LEVELS; level++) {
        double place = level / (LEVELS - 1.0);
        colors[level] = given->count ? gradient_at(given->colors, given->count, place)
                                     : gradient_at(GREYS, 2, place);
    }
    return LEVELS;
}

static void noise_fill(const FlipbookParams *params, const FlipbookArea *area, Color *out) {
    Color colors[LEVELS];
    uint16_t levels[SPAN];
    noise_palette(params, colors, LEVELS);
    for (int y = 0; y < area->height; y++, out += area->stride) {
        for (int x = 0; x < area->width; x += SPAN) {
            int count = span_at(area, x);
            make_levels(params, area->x + x, area->y + y, count, levels);
            for (int i = 0; i < count; i++) {
                out[x + i] = colors[levels[i]];
            }
        }
    }
}

// An octave is dear once its cells are no larger than a pixel.
static double noise_cost(const FlipbookParams *params) {
    double cost = 0, cells = params->values[FREQUENCY].number / params->width;
    for (int octave = 0; octave < params->values[OCTAVES].number; octave++) {
        cost += 4 + 30 * maths_min(cells * (1 << octave), 2);
    }
    return cost;
}

const FlipbookTexture NOISE_TEXTURE = {
    .abi = FLIPBOOK_ABI,
    .name = "noise",
    .properties = PROPERTIES,
    .fill = noise_fill,
    .cost = noise_cost,
    .palette = noise_palette,
    .index = noise_index,
};
