// Seeded three-dimensional gradient noise, in 256 levels. docs/textures.md has the formulas.
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/objects/textures/shading.h"
#include "core/objects/types.h"

#include <math.h>

enum { FREQUENCY, OCTAVES, OFFSET_X, OFFSET_Y, OFFSET_Z, PALETTE };

// The bounds keep every lattice coordinate, even the finest octave's, among the whole numbers that
// a double holds.
#define OFFSET(name_) \
    { .name = (name_), .min = -1e9, .max = 1e9 }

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
static const double GRADIENTS[12][3] = {
    {1, 1, 0},  {-1, 1, 0},  {1, -1, 0}, {-1, -1, 0}, {1, 0, 1},  {-1, 0, 1},
    {1, 0, -1}, {-1, 0, -1}, {0, 1, 1},  {0, -1, 1},  {0, 1, -1}, {0, -1, -1},
};

// Noise is 0 at every lattice point, so each octave is shifted to keep theirs apart.
static double on_lattice(double coordinate, int octave) {
    return coordinate * (1 << octave) + 0.37 * (octave + 1);
}

static int64_t cell_of(double at) {
    int64_t cell = (int64_t)at;
    return cell - ((double)cell > at);
}

static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// One of the four lines of lattice points, along x, that surround a row of pixels.
typedef struct Rail {
    uint64_t seed;
    double weight, y, z; // The row's place from it.
} Rail;

static void find_rails(const FlipbookParams *params, int octave, double y, Rail *rails) {
    double at[2] = {on_lattice(y, octave), on_lattice(params->values[OFFSET_Z].number, octave)};
    for (int i = 0; i < 4; i++) {
        double from[2], weight = 1;
        uint64_t seed = hash_mix(params->seed, (uint64_t)octave);
        for (int axis = 0; axis < 2; axis++) {
            int64_t point = cell_of(at[axis]) + (i >> axis & 1);
            from[axis] = at[axis] - (double)point;
            weight *= 1 - fade(fabs(from[axis]));
            seed = hash_mix(seed, (uint64_t)point);
        }
        rails[i] = (Rail){seed, weight, from[0], from[1]};
    }
}

// Along a row y and z stand still, so the four lattice points that share an x add up to a line.
typedef struct Line {
    double slope, height;
} Line;

static Line line_at(const Rail *rails, int64_t x) {
    Line line = {0};
    for (const Rail *rail = rails; rail < rails + 4; rail++) {
        const double *gradient = GRADIENTS[(hash_mix(rail->seed, (uint64_t)x) >> 32) * 12 >> 32];
        line.slope += rail->weight * gradient[0];
        line.height += rail->weight * (gradient[1] * rail->y + gradient[2] * rail->z);
    }
    return line;
}

// `xs` never falls.
static void add_octave(const Rail *rails, int octave, const double *xs, int count, double *sums) {
    double amplitude = 1.0 / (1 << octave);
    Line after = {0};
    int64_t next_cell = INT64_MIN;
    for (int i = 0; i < count;) {
        double at = on_lattice(xs[i], octave);
        int64_t cell = cell_of(at);
        Line before = cell == next_cell ? after : line_at(rails, cell);
        after = line_at(rails, next_cell = cell + 1);
        do {
            double t = at - (double)cell;
            double from = before.slope * t + before.height,
                   to = after.slope * (t - 1) + after.height;
            sums[i] += amplitude * (from + (to - from) * fade(t));
        } while (++i < count && (at = on_lattice(xs[i], octave)) < (double)next_cell);
    }
}

// `count` is at most SPAN.
static void make_levels(const FlipbookParams *params, int left, int row, int count, uint16_t *out) {
    const FlipbookValue *values = params->values;
    double step = values[FREQUENCY].number / params->width, xs[SPAN], sums[SPAN] = {0}, power = 0;
    for (int i = 0; i < count; i++) {
        xs[i] = values[OFFSET_X].number + (left + i) * step;
    }
    for (int octave = 0; octave < values[OCTAVES].number; octave++) {
        Rail rails[4];
        find_rails(params, octave, values[OFFSET_Y].number + row * step, rails);
        add_octave(rails, octave, xs, count, sums);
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
    uint32_t levels[LEVELS];
    for (uint32_t level = 0; level < LEVELS; level++) {
        levels[level] = level;
    }
    Shading shading = {.limit = LEVELS - 1,
                       .palette = given->count ? given->colors : GREYS,
                       .palette_count = given->count ? given->count : COUNT_OF(GREYS)};
    escape_shade(cpu_level(), &shading, levels, NULL, LEVELS, colors);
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
        cost += 3 + 15 * maths_min(cells * (1 << octave), 2);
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
