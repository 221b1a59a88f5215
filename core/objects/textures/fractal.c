#include "core/objects/textures/fractal.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/objects/textures/plane.h"
#include "core/objects/textures/shading.h"

enum {
    SAMPLES_MAX = 4,
    SKIP_MOST = 1 << 20, // Skipping cannot be halted, and this many steps take milliseconds.
};

static const char *const KINDS[] = {
    [ESCAPE_JULIA] = "julia",
    [ESCAPE_MANDELBROT] = "mandelbrot",
    [ESCAPE_BURNING_SHIP] = "burningShip",
    NULL,
};

static const char *const RESOLUTIONS[] = {
    [FRACTAL_RESOLUTION_TEXTURE] = "texture",
    [FRACTAL_RESOLUTION_OUTPUT] = "output",
    NULL,
};

// fractal_type.c completes the rows from `centerRe` on.
static const FlipbookProperty PROPERTIES[] = {
    [FRACTAL_LEFT] = {.name = "left", .alias = "v1", .initial = -1.5},
    [FRACTAL_SPAN_X] = {.name = "spanX", .alias = "v2", .initial = 3},
    [FRACTAL_TOP] = {.name = "top", .alias = "v3", .initial = -1},
    [FRACTAL_SPAN_Y] = {.name = "spanY", .alias = "v4", .initial = 2},
    [FRACTAL_C_RE] = {.name = "cRe", .alias = "x0", .initial = -0.4},
    [FRACTAL_C_IM] = {.name = "cIm", .alias = "y0", .initial = -0.6},
    [FRACTAL_RED] = {.name = "red", .alias = "c1", .initial = 8},
    [FRACTAL_GREEN] = {.name = "green", .alias = "c2", .initial = 5},
    [FRACTAL_BLUE] = {.name = "blue", .alias = "c3", .initial = 25},
    [FRACTAL_MAX_ITERATIONS] = {.name = "maxIterations",
                                .kind = FLIPBOOK_WHOLE,
                                .initial = 64,
                                .max = 1 << 30},
    [FRACTAL_KIND] = {.name = "kind", .kind = FLIPBOOK_CHOICE, .choices = KINDS},
    [FRACTAL_PALETTE] = {.name = "palette", .kind = FLIPBOOK_PALETTE},
    [FRACTAL_PALETTE_OFFSET] = {.name = "paletteOffset"},
    [FRACTAL_INSIDE_COLOR] = {.name = "insideColor", .kind = FLIPBOOK_COLOR, .optional = true},
    [FRACTAL_SMOOTH] = {.name = "smooth", .kind = FLIPBOOK_BOOL},
    [FRACTAL_CENTER_RE] = {.name = "centerRe", .optional = true, .min = -1e6, .max = 1e6},
    [FRACTAL_DIGITS_RE] = {.name = "digitsRe", .kind = FLIPBOOK_PALETTE},
    [FRACTAL_CENTER_IM] = {.name = "centerIm", .optional = true, .min = -1e6, .max = 1e6},
    [FRACTAL_DIGITS_IM] = {.name = "digitsIm", .kind = FLIPBOOK_PALETTE},
    [FRACTAL_ZOOM] = {.name = "zoomLog10", .optional = true, .min = -6, .max = 300},
    [FRACTAL_SAMPLES] =
        {.name = "samples", .kind = FLIPBOOK_WHOLE, .initial = 1, .min = 1, .max = SAMPLES_MAX},
    [FRACTAL_PALETTE_PERIOD] = {.name = "palettePeriod", .max = 1 << 30},
    [FRACTAL_RESOLUTION] = {.name = "resolution", .kind = FLIPBOOK_CHOICE, .choices = RESOLUTIONS},
    [FRACTAL_TEXEL_ASPECT] = {.name = "texelAspect", .initial = 1},
    {0},
};

// Measures are the sizes of all of an area's samples, if it is smooth, and then their counts.
typedef struct FractalJob {
    StagedJob staged;
    Plane plane;
    EscapeGrid formula;
    Shading shading;
    int samples;
    uint32_t count_most; // Higher counts are lowered to this. If it fits 16 bits, they take 16.
    OrbitDesc reference;
    OrbitTracer tracer;
    Perturbation perturbation;
} FractalJob;

static Shading shading_of(const FlipbookValue *values) {
    double offset = values[FRACTAL_PALETTE_OFFSET].number;
    double period = values[FRACTAL_PALETTE_PERIOD].number;
    return (Shading){.limit = (uint32_t)values[FRACTAL_MAX_ITERATIONS].number,
                     .has_inside_color = values[FRACTAL_INSIDE_COLOR].given,
                     .inside_color = values[FRACTAL_INSIDE_COLOR].color,
                     .period = period > 0 ? maths_max(period, 0x1p-20) : 0,
                     .red = values[FRACTAL_RED].number,
                     .green = values[FRACTAL_GREEN].number,
                     .blue = values[FRACTAL_BLUE].number,
                     .palette = values[FRACTAL_PALETTE].colors,
                     .palette_count = values[FRACTAL_PALETTE].count,
                     .offset = offset - floor(offset)};
}

// The count from which on the colour no longer changes. Palettes end there.
static uint32_t last_shade(const FlipbookValue *values) {
    double limit = values[FRACTAL_MAX_ITERATIONS].number, last = 0;
    if (values[FRACTAL_PALETTE].count || values[FRACTAL_INSIDE_COLOR].given ||
        values[FRACTAL_PALETTE_PERIOD].number > 0 || values[FRACTAL_SMOOTH].number != 0) {
        return (uint32_t)limit;
    }
    for (int channel = FRACTAL_RED; channel <= FRACTAL_BLUE; channel++) {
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
    double limit = values[FRACTAL_MAX_ITERATIONS].number;
    return limit <= SHORTENED_MAX ? last_shade(values) : (uint32_t)limit;
}

static size_t count_bytes(const FractalJob *job) {
    return job->count_most <= UINT16_MAX ? sizeof(uint16_t) : sizeof(uint32_t);
}

static uint64_t measures_key(const FractalJob *job) {
    const EscapeGrid *formula = &job->formula;
    const double facts[] = {formula->kind,   formula->c_re,   formula->c_im, formula->limit,
                            formula->smooth, job->count_most, job->samples,  job->plane.reach};
    uint64_t key = hash_mix(job->staged.basis_key, hash_bytes(facts, sizeof facts));
    key = hash_mix(key, hash_bytes(&job->plane.x, sizeof(PlaneAxis)));
    return hash_mix(key, hash_bytes(&job->plane.y, sizeof(PlaneAxis)));
}

static StagedJob *fractal_begin(const FlipbookParams *params) {
    const FlipbookValue *values = params->values;
    FractalJob *job = MEM_NEW(FractalJob);
    if (!job) {
        return NULL;
    }
    job->plane = plane_of(params);
    job->formula = (EscapeGrid){.kind = (EscapeKind)values[FRACTAL_KIND].number,
                                .c_re = values[FRACTAL_C_RE].number,
                                .c_im = values[FRACTAL_C_IM].number,
                                .limit = steps_needed(values),
                                .smooth = values[FRACTAL_SMOOTH].number != 0};
    job->shading = shading_of(values);
    job->samples = (int)values[FRACTAL_SAMPLES].number;
    job->count_most = last_shade(values);
    if (job->plane.is_deep) {
        job->reference = plane_reference(params, job->formula.limit);
        job->staged.basis_key = hash_bytes(&job->reference, sizeof job->reference) | 1;
    }
    job->staged.measures_key = measures_key(job);
    job->staged.pixel_bytes = (count_bytes(job) + (job->formula.smooth ? sizeof(uint32_t) : 0)) *
                              (size_t)(job->samples * job->samples);
    return &job->staged;
}

static Progress fractal_extend_basis(StagedJob *staged, Buffer *basis) {
    FractalJob *job = (FractalJob *)staged;
    if (!job->tracer.desc) {
        job->tracer = orbit_begin(&job->reference);
    }
    return orbit_trace(&job->tracer, basis);
}

static void fractal_use_basis(StagedJob *staged, const Blob *basis) {
    FractalJob *job = (FractalJob *)staged;
    const OrbitPoint *orbit = (const OrbitPoint *)basis->bytes;
    job->perturbation =
        perturb_begin(&job->formula, orbit, orbit_reference_start(&job->reference, orbit),
                      job->plane.reach, SKIP_MOST);
}

// Where the counts start in an area's measures.
static size_t counts_offset(const FractalJob *job, const FlipbookArea *area) {
    size_t points = (size_t)area->width * area->height * job->samples * job->samples;
    return job->formula.smooth ? points * sizeof(uint32_t) : 0;
}

// A patch's place in the measures.
typedef struct Recorder {
    const FractalJob *job;
    uint32_t *sizes;
    void *counts;
    size_t first, stride;
    int width;
} Recorder;

static void record_row(void *user, int row, const uint32_t *counts, const uint32_t *sizes) {
    const Recorder *recorder = user;
    const FractalJob *job = recorder->job;
    size_t at = recorder->first + row * recorder->stride, bytes = recorder->width * sizeof *counts;
    if (job->formula.smooth) {
        memcpy(recorder->sizes + at, sizes, bytes);
    }
    if (count_bytes(job) == sizeof *counts) {
        memcpy((uint32_t *)recorder->counts + at, counts, bytes);
    } else {
        escape_shorten(cpu_level(), counts, recorder->width, job->count_most,
                       (uint16_t *)recorder->counts + at);
    }
}

static void fractal_measure(const StagedJob *staged, const FlipbookArea *area, void *measures) {
    const FractalJob *job = (const FractalJob *)staged;
    int n = job->samples, width = area->width * n, height = area->height * n;
    Recorder recorder = {job, measures, (char *)measures + counts_offset(job, area),
                         .stride = (size_t)width};
    EscapePatch patch = {.formula = job->formula,
                         .perturbation = job->plane.is_deep ? &job->perturbation : NULL};
    bool may_mirror =
        !job->plane.is_deep && !job->formula.smooth && count_bytes(job) == sizeof(uint16_t);
    for (int left = 0; left < width; left += PATCH_SIDE) {
        plane_place_lines(&job->plane.x, area->x * n + left, width - left, &patch.xs);
        for (int top = 0; top < height; top += PATCH_SIDE) {
            plane_place_lines(&job->plane.y, area->y * n + top, height - top, &patch.ys);
            recorder.first = top * recorder.stride + left;
            recorder.width = patch.xs.count;
            if (may_mirror) {
                patch_count(&patch, job->count_most, (uint16_t *)measures + recorder.first,
                            recorder.stride);
            } else {
                patch_iterate(&patch, record_row, &recorder);
            }
        }
    }
}

// Colours the `count` samples from number `first` on.
static void shade_samples(const FractalJob *job, const FlipbookArea *area, const void *measures,
                          size_t first, int count, Color *out) {
    const void *stored = (const char *)measures + counts_offset(job, area);
    uint32_t counts[SHADING_POINTS];
    if (count_bytes(job) == sizeof *counts) {
        memcpy(counts, (const uint32_t *)stored + first, count * sizeof *counts);
    } else {
        for (int i = 0; i < count; i++) {
            counts[i] = ((const uint16_t *)stored)[first + i];
        }
    }
    escape_shade(cpu_level(), &job->shading, counts,
                 job->formula.smooth ? (const uint32_t *)measures + first : NULL, count, out);
}

// The mean of n × n colours in rows of SHADING_POINTS, each weighted by its alpha.
static Color average(const Color *colors, int n) {
    unsigned sums[3] = {0}, alphas = 0, count = (unsigned)(n * n);
    for (int row = 0; row < n; row++, colors += SHADING_POINTS) {
        for (int i = 0; i < n; i++) {
            unsigned alpha = color_channel(colors[i], 3);
            alphas += alpha;
            for (int channel = 0; channel < 3; channel++) {
                sums[channel] += color_channel(colors[i], channel) * alpha;
            }
        }
    }
    return alphas ? color_rgba((sums[0] + alphas / 2) / alphas, (sums[1] + alphas / 2) / alphas,
                               (sums[2] + alphas / 2) / alphas, (alphas + count / 2) / count)
                  : 0;
}

static void fractal_shade(const StagedJob *staged, const FlipbookArea *area, const void *measures,
                          Color *out) {
    const FractalJob *job = (const FractalJob *)staged;
    int n = job->samples, run = SHADING_POINTS / n;
    Color colors[SAMPLES_MAX * SHADING_POINTS];
    for (int y = 0; y < area->height; y++, out += area->stride) {
        for (int x = 0; x < area->width; x += run) {
            int pixels = maths_min_int(run, area->width - x);
            for (int row = 0; row < n; row++) {
                size_t first = ((size_t)(y * n + row) * area->width + x) * n;
                shade_samples(job, area, measures, first, pixels * n,
                              n == 1 ? out + x : colors + row * SHADING_POINTS);
            }
            for (int i = 0; n > 1 && i < pixels; i++) {
                out[x + i] = average(colors + i * n, n);
            }
        }
    }
}

static size_t fractal_palette(const FlipbookParams *params, Color *colors, size_t capacity) {
    const FlipbookValue *values = params->values;
    size_t count = (size_t)last_shade(values) + 1;
    if (values[FRACTAL_SMOOTH].number != 0 || values[FRACTAL_SAMPLES].number > 1 ||
        count > capacity) {
        return 0;
    }
    Shading shading = shading_of(values);
    uint32_t counts[SHADING_POINTS];
    for (size_t first = 0; first < count; first += SHADING_POINTS) {
        for (size_t i = 0; i < SHADING_POINTS; i++) {
            counts[i] = (uint32_t)(first + i);
        }
        escape_shade(cpu_level(), &shading, counts, NULL,
                     maths_min_int(SHADING_POINTS, (int)(count - first)), colors + first);
    }
    return count;
}

static double fractal_cost(const FlipbookParams *params) {
    const FlipbookValue *values = params->values;
    double coloring = values[FRACTAL_SMOOTH].number != 0 ? 10 : 2;
    double step = escape_step_ns(cpu_level()) * (plane_of(params).is_deep ? 4 : 1);
    return (coloring + values[FRACTAL_MAX_ITERATIONS].number * step) *
           values[FRACTAL_SAMPLES].number * values[FRACTAL_SAMPLES].number;
}

const StagedTexture FRACTAL_TEXTURE = {
    .texture = {.abi = FLIPBOOK_ABI,
                .name = "fractal",
                .properties = PROPERTIES,
                .cost = fractal_cost,
                .palette = fractal_palette},
    .begin = fractal_begin,
    .extend_basis = fractal_extend_basis,
    .use_basis = fractal_use_basis,
    .measure = fractal_measure,
    .shade = fractal_shade,
};
